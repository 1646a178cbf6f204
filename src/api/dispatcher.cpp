#include "api/dispatcher.hpp"

#include <fmt/core.h>

#include "api/envelope.hpp"
#include "api/worker_call.hpp"
#include "http/pattern.hpp"

namespace seckill::api {

Dispatcher::Dispatcher(Context context) : context_{std::move(context)} {
    const auto add = [this](std::span<const Route> routes, bool for_operators = false) {
        for (const auto& route : routes) {
            admin_port_routes_.push_back(route);
            const bool restricted = for_operators || route.access >= Access::read;
            if (!restricted || !context_.site.has_admin_port) public_routes_.push_back(route);
        }
    };
    if (context_.gateway != nullptr) {
        add(buyer_routes());
        add(sale_routes());
        add(order_routes());
        add(login_routes());
        add(console_routes(), /*for_operators=*/true);
        if (context_.site.demo) add(demo_routes());
    }
    add(health_routes());
}

void Dispatcher::handle(const http::Request& request, const http::Responder& respond) {
    const auto path = request.path();
    const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view{request.method};
    std::string allowed;
    std::string_view chosen;  // The first pattern that fits has the path to itself.
    for (const auto& route : request.admin_port ? admin_port_routes_ : public_routes_) {
        const auto parameter = http::match(route.pattern, path);
        if (!parameter || (!chosen.empty() && route.pattern != chosen)) continue;
        chosen = route.pattern;
        if (route.method == method) {
            calls_.start(answer(route, {request, context_, *parameter, http::parameter_name(route.pattern)}),
                         respond);
            return;
        }
        allowed.append(allowed.empty() ? "" : ", ")
            .append(route.method == "GET" ? "GET, HEAD" : route.method);
    }
    if (allowed.empty()) {
        respond(failure(404, "not_found", "There is no such route"));
        return;
    }
    auto response = failure(405, "method_not_allowed", "This route takes " + allowed);
    response.headers = fmt::format("Allow: {}\r\n", allowed);
    respond(std::move(response));
}

Task<http::Response> Dispatcher::answer(const Route& route, Call call) {
    if (route.access == Access::buyer) {
        const auto identity = co_await context_.gateway->identify(call.request.authorization);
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
        call.actor = token->name();
    }
    try {
        const auto* const on_loop = std::get_if<Route::OnLoop>(&route.handler);
        co_return co_await (on_loop != nullptr ? (*on_loop)(call) : run_on_worker(route, call));
    } catch (const Invalid& invalid) {
        co_return reply_to_invalid(invalid);
    }
}

}  // namespace seckill::api
