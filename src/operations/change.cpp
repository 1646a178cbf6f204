#include "operations/change.hpp"

#include "operations/lookup.hpp"
#include "operations/release.hpp"
#include "operations/threads.hpp"
#include "records/events.hpp"
#include "records/sales.hpp"

namespace seckill::operations {
namespace {

/// The state to move to. A payment that belongs to another order is named first, because the other denials
/// tell the shop to refund it.
domain::Step judge(Stores& stores, const domain::Order& order, const ChangeRequest& request) {
    const auto next = step(order.state, request.change);
    if (request.change != domain::Change::pay) return next;
    if (order.payment_id == request.payment.id) return order.state;
    if (records::order_of_payment(stores.mysql, request.payment.id)) return domain::Denial::payment_reused;
    const bool wrong_amount = request.payment.amount && request.payment.amount != order.pay_value;
    return wrong_amount && std::holds_alternative<domain::OrderState>(next) ? domain::Denial::wrong_amount
                                                                            : next;
}

domain::Order reread(Stores& stores, const domain::Order& order) {
    return records::find_orders(stores.mysql, {.id = order.id, .buyer = order.buyer, .limit = 1}).at(0);
}

}  // namespace

domain::Answer<domain::Order> change_order(Stores& stores, const ChangeRequest& request) {
    auto found = find_order(stores, request.order, request.buyer);
    if (!found) return found;
    if (found->state == domain::OrderState::queued) return deny(domain::Denial::order_queued);

    std::optional<records::Release> owed;
    const auto changed = records::once(stores.mysql, request.key, [&]() -> domain::Answer<std::int64_t> {
        owed.reset();
        const bool frees_unit =
            request.change != domain::Change::pay && request.change != domain::Change::redeem;
        const auto sale = frees_unit ? records::lock_sale(stores.mysql, found->sale) : std::nullopt;
        records::lock_order(stores.mysql, found->id);
        const auto order = reread(stores, *found);

        const auto next = judge(stores, order, request);
        if (const auto* const denial = std::get_if<domain::Denial>(&next)) return deny(*denial, order.state);
        const auto state = std::get<domain::OrderState>(next);
        if (state == order.state) return number(order.id);

        const domain::Holder holder{order.buyer, order.id};
        if (sale) {
            owed = free_units(stores, *sale, {holder}, state, request.actor);
            return number(order.id);
        }
        if (request.change == domain::Change::pay) {
            records::mark_paid(stores.mysql, order, request.payment, request.actor);
        } else {
            records::mark_ended(stores.mysql, {&holder, 1}, state, request.actor);
        }
        const domain::Win win{order.sale, order.buyer, order.id};
        records::append_events(stores.mysql, {&win, 1}, state, request.actor);
        return number(order.id);
    });
    if (!changed) return tl::unexpected{changed.error()};
    if (owed) attempt("release_still_owed", [&] { pay_releases(stores, {&*owed, 1}); });
    return reread(stores, *found);
}

}  // namespace seckill::operations
