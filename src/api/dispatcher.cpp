#include "api/dispatcher.hpp"

#include <fmt/core.h>

#include "api/envelope.hpp"
#include "api/routes/service.hpp"
#include "api/routes/webhooks.hpp"
#include "api/worker_call.hpp"
#include "http/pattern.hpp"

namespace seckill::api {
namespace {

void list_method(std::string& methods, std::string_view method) {
    methods.append(methods.empty() ? "" : ", ").append(method == "GET" ? "GET, HEAD" : method);
}

Task<http::Response> run(const Route& route, const Call& call) {
    if (const auto* const on_loop = std::get_if<Route::OnLoop>(&route.handler)) return (*on_loop)(call);
    const auto work = [&](Stores& stores) { return std::get<Route::OnWorker>(route.handler)(call, stores); };
    return run_on_worker(call, workers_for(call, route.lane), work, Retries{call.context.loop});
}

}  // namespace

Dispatcher::Dispatcher(Context context) : context_{std::move(context)} {
    enum class Part : std::uint8_t { api, console, open_page };
    const auto add = [this](std::span<const Route> routes, Part part = Part::api) {
        for (const auto& route : routes) {
            const bool restricted = part == Part::console || route.access >= Access::read;
            const Listed listed{.route = route, .cross_origin = part == Part::api && !restricted};
            admin_port_routes_.push_back(listed);
            if (!restricted || !context_.site.has_admin_port) public_routes_.push_back(listed);
        }
    };
    if (context_.gateway != nullptr) {
        add(buyer_routes());
        add(line_routes());
        add(sale_routes());
        add(order_routes());
        add(login_routes());
        add(webhook_routes());
        add(service_routes());
        add(console_routes(), Part::console);
        add(draw_page_routes(), Part::open_page);
        if (context_.site.demo) add(demo_routes(), Part::open_page);
    }
    add(health_routes());
}

void Dispatcher::handle(const http::Request& request, const http::Responder& respond) {
    const auto path = request.path();
    if (dispatch(path, request, respond)) return;
    // The Java app overlooks a trailing slash.
    if (path.ends_with('/') && dispatch(path.substr(0, path.size() - 1), request, respond)) return;
    respond(failure(404, "not_found", "There is no such route"));
}

bool Dispatcher::dispatch(std::string_view path, const http::Request& request,
                          const http::Responder& respond) {
    const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view{request.method};
    std::string allowed;
    std::string allowed_across_origins;
    std::string_view chosen;  // The first pattern that fits has the path to itself.
    for (const auto& listed : request.admin_port ? admin_port_routes_ : public_routes_) {
        const auto& route = listed.route;
        const auto parameter = http::match(route.pattern, path);
        if (!parameter || (!chosen.empty() && route.pattern != chosen)) continue;
        chosen = route.pattern;
        if (route.method == method) {
            start(listed, *parameter, request, respond);
            return true;
        }
        list_method(allowed, route.method);
        if (listed.cross_origin) list_method(allowed_across_origins, route.method);
    }
    if (allowed.empty()) return false;
    if (method == "OPTIONS" && !request.origin.empty() && !allowed_across_origins.empty()) {
        respond(context_.site.origins.preflight(request.origin, allowed_across_origins));
        return true;
    }
    auto response = failure(405, "method_not_allowed", "This route takes " + allowed);
    response.headers = fmt::format("Allow: {}\r\n", allowed);
    respond(std::move(response));
    return true;
}

void Dispatcher::start(const Listed& listed, std::string_view parameter, const http::Request& request,
                       const http::Responder& respond) {
    const auto finish = [this, &listed, &request, respond](http::Response response) {
        if (listed.cross_origin && !request.origin.empty())
            response.headers += context_.site.origins.headers_for(request.origin);
        respond(std::move(response));
    };
    const auto& route = listed.route;
    calls_.start(answer(route, {request, context_, parameter, http::parameter_name(route.pattern)}), finish);
}

Task<http::Response> Dispatcher::answer(const Route& route, Call call) {
    std::string actor;  // A copy, because a reload may take its token away meanwhile.
    if (route.access == Access::buyer) {
        const auto urgency = route.method == "GET" ? purchase::Urgency::poll : purchase::Urgency::change;
        const auto identity = co_await context_.gateway->identify(call.request.authorization, urgency);
        if (!identity) co_return reply_to_buyer({identity.error()}, context_.site.language);
        call.buyer = *identity;
    } else if (route.access != Access::anyone) {
        const auto* const token = AdminToken::find(context_.site.tokens, call.request.authorization);
        if (token == nullptr) {
            auto response =
                failure(401, "unauthorized", "Send an admin token as Authorization: Bearer <token>");
            response.headers = "WWW-Authenticate: Bearer\r\n";
            co_return response;
        }
        if (!token->allows(route.access))
            co_return failure(403, "forbidden",
                              fmt::format("This token lacks the scope {}", name(route.access)));
        actor = token->name();
        call.actor = actor;
    }
    try {
        auto response = co_await run(route, call);
        // A call that failed may not have come to read all of its fields.
        if (response.status == 200) add_warnings(response, call.warnings());
        co_return response;
    } catch (const Invalid& invalid) {
        co_return reply_to_invalid(invalid);
    }
}

}  // namespace seckill::api
