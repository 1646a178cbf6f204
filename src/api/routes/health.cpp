#include <array>

#include "api/envelope.hpp"
#include "api/route.hpp"
#include "base/metrics.hpp"
#include "openapi.hpp"

namespace seckill::api {
namespace {

http::Response fine() {
    return {.body = R"({"success":true})"};
}

/// A gateway sells without MySQL and RabbitMQ, so their outage must not take it out of the load balancer.
std::optional<std::string> why_not_ready(const Context& context) {
    if (context.stopping) return "The process is stopping";
    if (context.site.installation.is_refused()) return "The stores are not of one installation";
    if (context.gateway != nullptr) return std::optional<std::string>{context.gateway->why_not_ready()};
    for (const auto* link : {&redis_link, &rabbitmq::link, &mysql_link}) {
        if (link->is_down()) return "No connection to " + std::string{link->server()};
    }
    return std::nullopt;
}

Task<http::Response> show_health(const Call&) {
    co_return fine();
}

Task<http::Response> show_readiness(const Call& call) {
    const auto reason = why_not_ready(call.context);
    co_return reason ? failure(503, "not_ready", *reason) : fine();
}

Task<http::Response> show_metrics(const Call&) {
    co_return {.body = metrics::render(), .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

Task<http::Response> show_openapi(const Call&) {
    co_return {.shared_body = http::SharedText{openapi_json}};
}

}  // namespace

std::span<const Route> health_routes() {
    static constexpr std::array routes{
        Route{"GET", "/healthz", Access::anyone, show_health}.costing(std::nullopt),
        Route{"GET", "/readyz", Access::anyone, show_readiness}.costing(std::nullopt),
        Route{"GET", "/metrics", Access::metrics, show_metrics},
        Route{"GET", "/openapi.json", Access::anyone, show_openapi},
    };
    return routes;
}

}  // namespace seckill::api
