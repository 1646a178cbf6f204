#include <array>

#include "http/json/envelope.hpp"
#include "http/routes/route.hpp"
#include "metrics/metrics.hpp"
#include "openapi.hpp"

namespace seckill::http {
namespace {

Response fine() {
    return {.body = R"({"success":true})"};
}

/// A gateway sells without MySQL and RabbitMQ, so their outage must not take it out of the load balancer.
std::optional<std::string> why_not_ready(const Context& context) {
    if (context.stopping) return "The process is stopping";
    if (context.gateway != nullptr)
        return context.gateway->ready() ? std::nullopt : std::optional{"Redis does not answer"};
    const auto& all = metrics::all();
    for (const auto* link : {&all.redis, &all.rabbitmq, &all.mysql}) {
        if (link->used() && !link->connected()) return "No connection to " + std::string{link->server()};
    }
    return std::nullopt;
}

void show_health(const Call&, const Responder& respond) {
    respond(fine());
}

void show_readiness(const Call& call, const Responder& respond) {
    const auto reason = why_not_ready(call.context);
    respond(reason ? failure(503, "not_ready", *reason) : fine());
}

void show_metrics(const Call&, const Responder& respond) {
    respond({.body = metrics::render(metrics::all()),
             .content_type = "text/plain; version=0.0.4; charset=utf-8"});
}

void show_openapi(const Call&, const Responder& respond) {
    respond({.body = std::string{openapi_json}});
}

}  // namespace

std::span<const Route> health_routes() {
    static constexpr std::array routes{
        Route{"GET", "/healthz", Access::anyone, show_health},
        Route{"GET", "/readyz", Access::anyone, show_readiness},
        Route{"GET", "/metrics", Access::read, show_metrics},
        Route{"GET", "/openapi.json", Access::anyone, show_openapi},
    };
    return routes;
}

}  // namespace seckill::http
