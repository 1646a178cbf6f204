#include <array>

#include "api/routes/long_poll.hpp"
#include "api/routes/order_replies.hpp"
#include "api/worker_call.hpp"

namespace seckill::api {
namespace {

constexpr std::array<std::string_view, 1> purchase_fields{"quantity"};
/// Its query stays open, because pages add parameters of their own to get past caches.
constexpr Takes takes_quantity{.body = purchase_fields};

std::int64_t quantity_in(const Call& call) {
    if (!call.has_body()) return 1;
    const auto quantity = call.body().integer("quantity", 1).value_or(1);
    call.done_with_body();
    // Any more than a sale can allow is refused alike.
    return std::min(quantity, max_quantity + 1);
}

Task<Verdict> decide(const Call& call, purchase::Action action) {
    const bool wants_units = action == purchase::Action::buy || action == purchase::Action::enter;
    return call.context.gateway->buy({.sale = call.id<SaleId>(),
                                      .token = call.request.authorization,
                                      .address = call.context.site.proxies.client_of(call.request),
                                      .action = action,
                                      .quantity = wants_units ? quantity_in(call) : 1,
                                      .request = &call.request.ids});
}

template <purchase::Action Action>
Task<http::Response> buy(const Call& call) {
    co_return reply_to_buyer(co_await decide(call, Action), call.context.site.language);
}

Task<Sight> look_at_entry(const Call& call) {
    const auto verdict = co_await decide(call, purchase::Action::look);
    co_return {reply_to_buyer(verdict, call.context.site.language),
               verdict.entry ? verdict.entry->state() : ""};
}

Sight sight_of(const Call& call, const Order& order) {
    return {success(to_json(order, call.zone())), name(order.state)};
}

Task<http::Response> show_profile(const Call& call) {
    const auto profile = co_await call.context.gateway->read_profile(call.request.authorization);
    if (!profile) co_return reply_to_buyer({profile.error()}, call.context.site.language);
    boost::json::object view{
        {"id", number(profile->id)}, {"nickName", profile->nick_name}, {"icon", profile->icon}};
    // For any other buyer the reply stays as hmdp's is.
    if (!profile->subject.empty() || javascript_rounds(number(profile->id)))
        view["subject"] = subject_of(profile->id, profile->subject);
    if (!profile->groups.empty())
        view["groups"] = boost::json::array(profile->groups.begin(), profile->groups.end());
    co_return success(std::move(view));
}

Task<Sight> look_at_latest_order(const Call& call) {
    const auto poll =
        orders::owned_by(call.buyer, {.sale = call.id<SaleId>(), .newest_first = true, .limit = 1000});
    for (Retries retries{call.context.loop};;) {
        const auto order = co_await call.context.batches->by_sale.submit(poll);
        if (!order) co_return {shed_poll(call)};
        if (*order) co_return sight_of(call, **order);
        if (order->error().why != Denial::order_queued || !co_await retries.pause())
            co_return {refuse(call, order->error())};
    }
}

Task<http::Response> list_own_orders(const Call& call) {
    auto poll = orders::owned_by(call.buyer, read_order_filter(call.query()));
    poll.newest_first = true;
    const auto page = co_await call.context.batches->lists.submit(poll);
    co_return page ? order_page(call, *page, poll.limit) : shed_poll(call);
}

Task<Sight> look_at_own_order(const Call& call) {
    const auto id = call.id<OrderId>();
    const auto order = co_await call.context.batches->by_id.submit(orders::owned_by(call.buyer, {.id = id}));
    if (!order) co_return {shed_poll(call)};
    if (*order) co_return sight_of(call, **order);

    std::string_view state;
    const auto search_everywhere = [&](Stores& stores) {
        return orders::find_order(stores, id, call.buyer).map([&](const Order& found) {
            state = name(found.state);
            return Result{success(to_json(found, call.zone()))};
        });
    };
    auto response = co_await run_on_worker(call, call.context.lanes.of(Lane::searches), search_everywhere,
                                           Retries{call.context.loop});
    co_return {std::move(response), state};
}

template <Watched What, Look LookAt>
Task<http::Response> show(const Call& call) {
    return answer_poll(call, What, LookAt);
}

Task<http::Response> cancel_own_order(const Call& call) {
    return change_order(call, {.order = call.id<OrderId>(),
                               .instruction = {.change = Change::cancel,
                                               .actor = std::string{by_buyer},
                                               .request = call.request.ids,
                                               .by_holder = true},
                               .buyer = call.buyer});
}

}  // namespace

std::span<const Route> buyer_routes() {
    // Those that are open to anyone check the session themselves.
    static constexpr std::array routes{
        Route{"POST", "/voucher-order/seckill/{voucherId}", Access::anyone, buy<purchase::Action::buy>,
              Lane::usual, takes_quantity},
        Route{"GET", "/voucher-order/seckill/{voucherId}", Access::buyer,
              show<Watched::order, look_at_latest_order>}
            .costing(Turns::from_a_store),
        Route{"POST", "/voucher-order/seckill/{voucherId}/entry", Access::anyone,
              buy<purchase::Action::enter>, Lane::usual, takes_quantity},
        Route{"GET", "/voucher-order/seckill/{voucherId}/entry", Access::anyone,
              show<Watched::entry, look_at_entry>}
            .costing(Turns::from_a_store),
        Route{"DELETE", "/voucher-order/seckill/{voucherId}/entry", Access::anyone,
              buy<purchase::Action::leave>, Lane::usual, takes_nothing},
        Route{"GET", "/voucher-order/of/me", Access::buyer, list_own_orders}.costing(Turns::from_a_store),
        Route{"GET", "/voucher-order/{orderId}", Access::buyer, show<Watched::order, look_at_own_order>}
            .costing(Turns::from_a_store),
        Route{"POST", "/voucher-order/{orderId}/cancel", Access::buyer, cancel_own_order, Lane::usual,
              takes_nothing},
        Route{"GET", "/user/me", Access::anyone, show_profile}.costing(Turns::from_a_store),
    };
    return routes;
}

}  // namespace seckill::api
