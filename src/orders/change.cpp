#include "orders/change.hpp"

#include "base/threads.hpp"
#include "orders/events.hpp"
#include "orders/lookup.hpp"
#include "orders/release.hpp"
#include "store/journal.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::orders {
namespace {

/// The state to move to. A payment that belongs to another order is named first, because the other denials
/// tell the shop to refund it.
Step judge(Stores& stores, const Order& order, const ChangeRequest& request) {
    const auto next = step(order.state, request.change);
    if (request.change != Change::pay) return next;
    if (order.payment_id == request.payment.id) return order.state;
    if (order_of_payment(stores.mysql, request.payment.id)) return Denial::payment_reused;
    const bool wrong_amount = request.payment.amount && request.payment.amount != order.pay_value;
    return wrong_amount && std::holds_alternative<OrderState>(next) ? Denial::wrong_amount : next;
}

Order reread(Stores& stores, const Order& order) {
    return find_stored(stores.mysql, {.id = order.id, .buyer = order.buyer, .limit = 1}).at(0);
}

}  // namespace

Answer<Order> change_order(Stores& stores, const ChangeRequest& request, bool* repeated) {
    auto found = find_order(stores, request.order, request.buyer);
    if (!found) {
        // It may be one that MySQL lost, or has only just got back.
        require_whole(stores);
        if (found.error().why == Denial::no_such_order)
            found = find_order(stores, request.order, request.buyer);
        if (!found) return found;
    }
    if (found->state == OrderState::queued) return deny(Denial::order_queued);

    std::optional<Release> owed;
    std::optional<Order> result;
    const auto changed = once(stores, request.key, [&]() -> Answer<std::int64_t> {
        owed.reset();
        const bool frees_unit = request.change != Change::pay && request.change != Change::redeem;
        const auto sale = frees_unit ? lock_sale(stores.mysql, found->sale) : std::nullopt;
        lock_order(stores.mysql, found->id);
        const auto order = *(result = reread(stores, *found));

        const auto next = judge(stores, order, request);
        if (const auto* const denial = std::get_if<Denial>(&next)) return deny(*denial, order.state);
        const auto state = std::get<OrderState>(next);
        if (repeated != nullptr) *repeated = state == order.state;
        if (state == order.state) return number(order.id);
        if (state == OrderState::cancelled && stores.on_hold)
            throw WentBack{"MySQL went back, so the order may have been paid; see `seckill recover`"};

        const Holder holder{order.buyer, order.id};
        if (sale) {
            owed = free_units(stores, *sale, {holder}, state, request.actor);
        } else {
            if (request.change == Change::pay) mark_paid(stores.mysql, order, request.payment, request.actor);
            if (request.change != Change::pay) mark_ended(stores.mysql, {&holder, 1}, state, request.actor);
            const Claim claim{order.sale, order.buyer, order.id};
            append_events(stores.mysql, {&claim, 1}, state, request.actor);
        }
        // Before the commit, so that the answer needs nothing of MySQL after it.
        result = reread(stores, order);
        return number(order.id);
    });
    if (!changed) return tl::unexpected{changed.error()};
    if (owed) try_and_log("release_still_owed", [&] { apply_releases(stores, {&*owed, 1}); });
    return result ? *result : reread(stores, *found);
}

}  // namespace seckill::orders
