#include "sales/diagnosis.hpp"

#include "hmdp/beside.hpp"
#include "hmdp/wins.hpp"
#include "sales/actions.hpp"

namespace seckill::sales {
namespace {

/// A sale whose end was moved into the past stopped at that edit, which may have been a slip.
bool stopped_long_ago(Stores& stores, const Sale& sale, const LiveSale& live) {
    const auto long_ago = live.now - stores.policy.retain;
    if (sale.terms.end > long_ago || (live.known && live.terms.end > long_ago)) return false;
    return !end_was_edited_within(stores.mysql, sale.id, stores.policy.retain);
}

}  // namespace

bool is_being_rebuilt(const LiveSale& live) {
    constexpr std::chrono::seconds abandoned_after{3};
    return live.closed && live.now - *live.closed < abandoned_after;
}

Diagnosis diagnose(Stores& stores, const Sale& sale, const LiveSale& live) {
    const auto& policy = stores.policy;
    const auto rebuild = [](std::string_view reason) { return Diagnosis{Remedy::rebuild, reason}; };

    if (sale.retired) return {};
    if (live.unsaved_pause) return {Remedy::save_pause};
    if (is_being_rebuilt(live)) return {};
    if (live.closed) return rebuild("a rebuild was left unfinished");
    const bool settled =
        live.outbox == 0 && !sale.target_total && live.stock.value_or(sale.stock) == sale.stock;
    // The Java app ignores the window, and cannot sell without the keys.
    if (settled && !hmdp::sells(sale, policy) && live.waiting == 0 && stopped_long_ago(stores, sale, live))
        return {Remedy::retire};
    if (sale.generation == 0) return {Remedy::load};

    if (!live.loaded()) return rebuild("Redis lost its keys");
    if (hmdp::has_sold_unannounced(live)) return rebuild("it has holders that we did not admit");
    if (!live.consistent()) return rebuild("its keys in Redis disagree with each other");
    if (sale.needs_rebuild) return rebuild("an order was rejected or came late");
    if (live.generation != sale.generation) return rebuild("Redis has another generation");
    if (sale.target_total) return {Remedy::finish_restock};
    if (live.total != sale.total || live.restock_number != sale.restock_number)
        return rebuild("Redis has another total");
    if (*live.stock > sale.stock) return rebuild("Redis offers more than MySQL can store");
    if (live.line_changes < sale.line_changes) return rebuild("Redis lacks changes of the line");
    if (live.edit_number > sale.edit_number) return rebuild("Redis has edits that MySQL lacks");
    if (hmdp::mode_changed(sale, live, policy, settled)) return rebuild("shop.shared changed");
    if (live.edit_number != sale.edit_number || !same_in_redis(live.terms, sale.terms) ||
        live.sku_number < sale.sku_number || (sale.use != Use::real && live.use != sale.use) ||
        live.ruled != (sale.ruled || first_rule(sale.terms) != nullptr)) {
        return {Remedy::configure};
    }
    return {};
}

}  // namespace seckill::sales
