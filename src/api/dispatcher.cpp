#include "api/dispatcher.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "api/envelope.hpp"
#include "api/order_batches.hpp"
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

/// Names the call's actor, or else refuses it.
std::optional<http::Response> check_admin_token(Call& call, Access access) {
    const auto* const token = AdminToken::find(call.context.site.tokens, call.request.authorization);
    if (token == nullptr) {
        auto response = failure(401, "unauthorized", "Send an admin token as Authorization: Bearer <token>");
        response.headers = "WWW-Authenticate: Bearer\r\n";
        return response;
    }
    if (!token->allows(access))
        return failure(403, "forbidden", fmt::format("This token lacks the scope {}", name(access)));
    call.actor = token->name();
    return std::nullopt;
}

/// Everybody may ask questions, so these must not crowd out the changes. The shop's own readings are neither.
std::optional<Turns::Cost> cost_of(const Route& route) {
    return route.method == "GET" && route.access < Access::read ? route.cost : std::nullopt;
}

/// No purchase is large, so whoever sends much to a buyer's route waits as a question does.
std::optional<Turns::Cost> cost_of(const Dispatcher::Listed& listed, const http::Request& request) {
    constexpr std::size_t usual_bytes = 512;
    const auto bytes = request.target.size() + request.body.size();
    if (bytes <= usual_bytes || listed.route.access >= Access::read) return listed.cost;
    return listed.cost.value_or(Turns::from_memory) + Turns::of_reading(bytes);
}

Tasks::Started answer(Tasks& /*owner*/, const Dispatcher::Listed& listed, Call call,
                      http::Responder respond) {
    const auto& route = listed.route;
    const auto& request = call.request;
    const auto& site = call.context.site;
    const bool has_fields = !request.body.empty() || request.path() != request.target;
    std::optional<http::Response> response;

    auto& turns = *call.context.turns;
    const auto cost = cost_of(listed, request);
    std::optional<Turns::Change> change;
    if (cost && turns.is_full_for(&route)) {
        response = shed_poll(call);
    } else if (cost) {
        co_await turns.take(&route, *cost);
    } else if (route.method != "GET") {
        change.emplace(turns);
    }

    if (!response && route.access == Access::buyer) {
        const auto urgency = route.method == "GET" ? purchase::Urgency::poll : purchase::Urgency::change;
        auto identity = co_await call.context.gateway->identify(request.authorization, urgency);
        if (identity) {
            call.buyer = std::move(*identity);
        } else {
            response = reply_to_buyer({identity.error()}, site.language);
        }
    } else if (!response && route.access != Access::anyone) {
        response = check_admin_token(call, route.access);
    }
    // Some routes need only Redis, and would act on another installation's sales.
    if (!response && listed.uses_stores && site.installation.is_refused())
        response = try_again(call, Outcome::busy, site.installation.get()->refusal);
    try {
        if (!response) {
            if (has_fields) {
                call.refuse_long_query();
                route.takes.check(call);
            }
            response = co_await run(route, call);
            // A call that failed may not have come to read all of its fields.
            if (has_fields && response->status == 200 && !response->is_public) {
                // A misspelt filter would list too much. Reading changed nothing, so it can still be refused.
                if (route.method == "GET" && call.parsed_query) call.query().refuse_slips();
                add_warnings(*response, call.warnings());
            }
        }
    } catch (const Invalid& invalid) {
        response = reply_to_invalid(invalid);
    }
    if (response->is_public) {
        response->headers += site.origins.headers_for_any();
    } else if (listed.cross_origin) {
        response->headers += site.origins.headers_for(request.origin);
    }
    // Many callers get a shared text at the same moment.
    if (const auto sending = Turns::of_sending(response->shared_body.text.size());
        sending > Turns::from_memory)
        co_await turns.take(&listed.cost, sending);
    respond(std::move(*response));
}

}  // namespace

Dispatcher::Dispatcher(Context context) : context_{std::move(context)} {
    enum class Part : std::uint8_t { api, health, console, open_page };
    const auto add = [this](std::span<const Route> routes, Part part = Part::api) {
        for (const auto& route : routes) {
            const bool restricted = part == Part::console || route.access >= Access::read;
            const Listed listed{.route = route,
                                .cross_origin = (part == Part::api || part == Part::health) && !restricted,
                                .uses_stores = part == Part::api,
                                .cost = cost_of(route)};
            admin_port_routes_.push_back(listed);
            if (!restricted || !context_.site.has_admin_port) public_routes_.push_back(listed);
        }
    };
    if (context_.gateway != nullptr) {
        add(buyer_routes());
        add(public_routes());
        add(line_routes());
        add(sale_routes());
        add(campaign_routes());
        add(buyer_record_routes());
        add(order_routes());
        add(order_change_routes());
        add(money_routes());
        add(login_routes());
        add(webhook_routes());
        add(service_routes());
        add(console_routes(), Part::console);
        add(draw_page_routes(), Part::open_page);
        if (context_.site.demo) add(demo_routes(), Part::open_page);
    }
    add(health_routes(), Part::health);
}

void Dispatcher::handle(const http::Request& request, const http::Responder& respond) {
    const auto path = request.path();
    if (dispatch(path, request, respond)) return;
    // The Java app overlooks a trailing slash.
    if (path.ends_with('/') && dispatch(path.substr(0, path.size() - 1), request, respond)) return;
    // A page learns of its mistake only if the preflight passes, and then only if it may read the reply.
    const auto& origins = context_.site.origins;
    if (request.method == "OPTIONS" && origins.allows(request.origin) && !path.starts_with("/admin/"))
        return respond(origins.preflight(request.origin, "GET, HEAD, POST, DELETE"));
    auto response = failure(404, "not_found", "There is no such route");
    response.headers = origins.headers_for(request.origin);
    respond(std::move(response));
}

bool Dispatcher::may_send_large_body(const http::Request& request) const {
    const auto* const token = AdminToken::find(context_.site.tokens, request.authorization);
    auto path = request.path();
    if (path.ends_with('/')) path.remove_suffix(1);
    const auto allows = [&](const Listed& listed) {
        const auto& route = listed.route;
        return route.takes_large_body && route.method == request.method && route.pattern == path &&
               token->allows(route.access);
    };
    return token != nullptr &&
           std::ranges::any_of(request.admin_port ? admin_port_routes_ : public_routes_, allows);
}

http::Response Dispatcher::refuse_unreadable(const http::Request& request, int status, std::string_view code,
                                             std::string_view reason) const {
    const auto& origins = context_.site.origins;
    if (code == "busy") return try_again_for_shop(Outcome::busy, reason);
    auto response = failure(status, code, reason);
    // Its `Origin` may not have been read, and this reply tells no page anything of a buyer.
    response.headers =
        request.origin.empty() ? origins.headers_for_any() : origins.headers_for(request.origin);
    return response;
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
            answer(calls_, listed,
                   {request, context_, route.pattern, parameter->front(), http::parameter_name(route.pattern),
                    parameter->back()},
                   respond);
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
    if (!allowed_across_origins.empty())
        response.headers += context_.site.origins.headers_for(request.origin);
    respond(std::move(response));
    return true;
}

}  // namespace seckill::api
