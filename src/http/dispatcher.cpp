#include "http/dispatcher.hpp"

#include <fmt/core.h>

#include "http/json/envelope.hpp"
#include "http/worker_call.hpp"

namespace seckill::http {

Dispatcher::Dispatcher(boost::asio::io_context& loop, const Context& context)
    : loop_{loop}, context_{context} {
    const auto add = [this](std::span<const Route> routes, bool for_operators = false) {
        for (const auto& route : routes) {
            admin_port_routes_.push_back(route);
            const bool restricted = for_operators || route.access >= Access::read;
            if (!restricted || !context_.site.has_admin_port) public_routes_.push_back(route);
        }
    };
    if (context.gateway != nullptr) {
        add(buyer_routes());
        add(sale_routes());
        add(order_routes());
        add(console_routes(), /*for_operators=*/true);
        if (context.site.demo) add(demo_routes());
    }
    add(health_routes());
}

void Dispatcher::handle(const Request& request, const Responder& respond) {
    const auto path = request.path();
    const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view{request.method};
    std::string allowed;
    std::string_view chosen;  // The first pattern that fits has the path to itself.
    for (const auto& route : request.admin_port ? admin_port_routes_ : public_routes_) {
        const auto parameter = match(route.pattern, path);
        if (!parameter || (!chosen.empty() && route.pattern != chosen)) continue;
        chosen = route.pattern;
        if (route.method == method) {
            authorize(route, {request, context_, *parameter, parameter_name(route.pattern)}, respond);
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

void Dispatcher::authorize(const Route& route, Call call, const Responder& respond) {
    if (route.access == Access::anyone) {
        run(route, call, respond);
    } else if (route.access == Access::buyer) {
        context_.gateway->identify(
            call.request.authorization, [this, &route, call, respond](gateway::Identity identity) mutable {
                if (!identity) {
                    respond(reply_to_buyer({identity.error()}, context_.site.language));
                    return;
                }
                call.buyer = *identity;
                run(route, call, respond);
            });
    } else if (const auto* const token = AdminToken::find(context_.site.tokens, call.request.authorization);
               token == nullptr) {
        auto response = failure(401, "unauthorized", "Send an admin token as Authorization: Bearer <token>");
        response.headers = "WWW-Authenticate: Bearer\r\n";
        respond(std::move(response));
    } else if (!token->allows(route.access)) {
        respond(failure(403, "forbidden", fmt::format("This token lacks the scope {}", name(route.access))));
    } else {
        call.actor = token->name();
        run(route, call, respond);
    }
}

void Dispatcher::run(const Route& route, const Call& call, const Responder& respond) {
    const auto* const on_loop = std::get_if<Route::OnLoop>(&route.handler);
    if (on_loop == nullptr) {
        run_on_worker(loop_, route, call, respond);
        return;
    }
    try {
        (*on_loop)(call, respond);
    } catch (const domain::Invalid& invalid) {
        respond(reply_to_invalid(invalid));
    }
}

}  // namespace seckill::http
