#include "orders/revisions.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <ranges>
#include <tuple>

#include "base/log.hpp"
#include "journal/sale_writes.hpp"
#include "model/history.hpp"
#include "orders/events.hpp"
#include "orders/rows.hpp"
#include "orders/status.hpp"
#include "orders/takings.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// The `SET` of one statement that gives many orders their new values.
class Assignments {
public:
    explicit Assignments(std::span<const Revision> revisions) : revisions_{revisions} {}

    /// Sets the column in the orders where `value` has changed.
    void add(std::string_view column, const auto& value) { add(column, value, value); }

    /// Sets the column to `value` in the orders where `source` has changed.
    void add(std::string_view column, const auto& source, const auto& value) {
        std::vector<std::pair<OrderId, Sql>> cases;
        for (const auto& [before, after, request] : revisions_) {
            if (std::invoke(source, before) != std::invoke(source, after))
                cases.emplace_back(after.id, statement("?", std::invoke(value, after)));
        }
        if (!cases.empty()) assign({std::string{column}}, cases);
    }

    std::vector<Sql> list;

private:
    void assign(const Sql& column, std::span<const std::pair<OrderId, Sql>> cases) {
        const auto& first = cases.front().second;
        if (cases.size() == revisions_.size() &&
            std::ranges::all_of(cases, [&](const auto& each) { return each.second.text == first.text; })) {
            list.push_back(statement("? = ?", column, first));
            return;
        }
        Sql choices;
        for (const auto& [id, value] : cases) choices.text += statement(" WHEN ? THEN ?", id, value).text;
        list.push_back(statement("?1 = CASE id ?2 ELSE ?1 END", column, choices));
    }

    std::span<const Revision> revisions_;
};

void write_rows(Transaction& transaction, std::span<const Revision> revisions) {
    Assignments set{revisions};
    set.add("status", [](const Order& order) { return status_of(order.state).number; });
    set.add("expired", [](const Order& order) { return status_of(order.state).expired; });
    set.add("payment_id", &Order::payment_id);
    set.add("pay_type", &Order::pay_type);
    set.add("pay_method", &Order::pay_method);
    set.add("pay_by", &Order::pay_by);
    set.add("checkout_until", &Order::checkout_until);
    set.add("first_pay_by", &Order::first_pay_by);
    set.add("pay_time", &Order::pay_time);
    set.add("use_time", &Order::use_time);
    set.add("refund_time", &Order::refund_time);
    set.add("end_time", &Order::end_time);
    set.add("paid_by", &Order::paid_by);
    set.add("ended_by", &Order::ended_by);
    set.add("pay_request", [](const Order& order) { return std::string_view{order.pay_request.packed}; });
    set.add("cancel_request",
            [](const Order& order) { return std::string_view{order.cancel_request.packed}; });
    // These go together, because the row may lack what `complete_from_state` has added.
    const auto change_count = [](const Order& order) { return order.later_changes.size(); };
    set.add("change_count", change_count);
    set.add("redeemed_quantity", change_count, &Order::redeemed_quantity);
    set.add("refunded_quantity", change_count, &Order::refunded_quantity);
    set.add("refunded_value", change_count, &Order::refunded_value);
    set.add("later_changes", change_count,
            [](const Order& order) { return pack_changes(order.later_changes); });

    std::vector<OrderId> ids;
    for (const auto& [before, after, request] : revisions) {
        ids.push_back(after.id);
        transaction.note_changed_order(after.id);
    }
    [[maybe_unused]] const auto changed = transaction.write({"tb_voucher_order", statement("id IN (?)", ids)},
                                                            statement(sql::update_orders, set.list, ids));
    assert(changed == std::ssize(ids));
}

/// Nothing for a checkout.
std::optional<HistoryEntry> change_in(const Revision& revision) {
    const auto& [before, after, request] = revision;
    if (after.later_changes.size() > before.later_changes.size()) return after.later_changes.back();
    if (after.state == before.state) return std::nullopt;
    return HistoryEntry{.cause = cause_of(after.state),
                        .state = after.state,
                        .by = after.state == OrderState::paid ? after.paid_by : after.ended_by,
                        .units = after.quantity,
                        .amount = after.pay_value};
}

void announce(Transaction& transaction, std::span<const Revision> revisions) {
    std::map<std::tuple<OrderState, std::string, std::string>, std::vector<Claim>> alike;
    for (const auto& revision : revisions) {
        const auto& order = revision.after;
        if (const auto change = change_in(revision))
            alike[{order.state, change->by.value(), event_details(order, *change)}].push_back(
                {order.sale, order.buyer, order.id});
    }
    for (const auto& [kind, orders] : alike) {
        const auto& [state, actor, details] = kind;
        append_events(transaction, orders, state, actor, details);
    }
}

void log_after_commit(Transaction& transaction, std::span<const Revision> revisions) {
    if (!log::wants_orders(log::Level::info)) return;
    struct Line {
        OrderId order;
        SaleId sale;
        std::string_view cause;
        HistoryEntry change;
    };
    std::vector<Line> lines;
    lines.reserve(revisions.size());
    for (const auto& revision : revisions) {
        const auto& order = revision.after;
        const auto change = change_in(revision);
        lines.push_back({order.id, order.sale, change ? name(change->cause) : "checkout",
                         change.value_or(HistoryEntry{.state = order.state, .units = order.quantity})});
        lines.back().change.request = revision.request;
    }
    transaction.after_commit([lines = std::move(lines)] {
        for (const auto& [order, sale, cause, change] : lines) {
            log::order(log::Level::info, "order_changed",
                       {{"order", order},
                        {"sale", sale},
                        {"cause", cause},
                        {"state", name(change.state)},
                        {"units", change.units},
                        {"amount", moves_money(change.cause) ? change.amount.value_or(0) : 0}},
                       change.request);
        }
    });
}

/// Returns the units to the stock, or else takes them out of the total.
void free_in_mysql(Transaction& transaction, Sale& sale, std::int64_t units, bool restocks) {
    if (restocks) return add_to_stock(transaction, {&sale.id, 1}, units);
    sale.total -= units;
    sale.written_off += units;
    if (sale.target_total) *sale.target_total -= units;
    update_sale(transaction, sale);
}

std::vector<Release> free_units(Transaction& transaction, std::span<const Revision> revisions,
                                LockedSales& sales) {
    // By sale, kept units, whether the others are restocked, whether the buyers let them go, and the units
    // kept before.
    std::map<std::tuple<SaleId, std::int64_t, bool, bool, std::int64_t>,
             std::pair<std::vector<Holder>, std::int64_t>>
        alike;
    for (const auto& revision : revisions) {
        const auto& [before, after, request] = revision;
        const auto freed = before.live_units() - after.live_units();
        assert(freed >= 0);
        if (freed == 0 || !sales.at(after.sale)) continue;
        const auto change = change_in(revision).value();
        const auto kept_before = before.refunded_quantity > 0 ? before.live_units() : 0;
        auto& [holders, units] = alike[{after.sale, after.live_units(), change.restocks,
                                        change.cause != Cause::refund, kept_before}];
        holders.push_back({after.buyer, after.id});
        units += freed;
    }

    std::vector<Release> owed;
    for (auto& [kind, freed] : alike) {
        const auto [id, kept, restocks, forfeits, kept_before] = kind;
        auto& [holders, units] = freed;
        auto& sale = sales.at(id).value();
        free_in_mysql(transaction, sale, units, restocks);
        if (!sale.retired) {
            owed.push_back(owe_release(transaction,
                                       {.key_tag = sale.key_tag(),
                                        .orders = std::move(holders),
                                        .forfeits = forfeits,
                                        .kept = kept,
                                        .restocks = restocks,
                                        .kept_before = kept_before},
                                       restocks ? units : 0));
        } else if (sale.terms.campaign) {
            // A retired sale has no keys, but its campaign remembers its holders and their units.
            transaction.write(
                Unjournalled::recomputed,
                statement(sql::rebuild_campaign, RebuildCause::freed_in_campaign, sale.terms.campaign));
        }
    }
    return owed;
}

}  // namespace

std::vector<Release> save(Transaction& transaction, std::span<const Revision> revisions, LockedSales sales) {
    if (revisions.empty()) return {};
    write_rows(transaction, revisions);
    announce(transaction, revisions);
    log_after_commit(transaction, revisions);
    TakingsChange takings;
    for (const auto& [before, after, request] : revisions) {
        takings.subtract(before);
        takings.add(after);
    }
    takings.write(transaction);
    return free_units(transaction, revisions, sales);
}

std::vector<Release> change_all(Transaction& transaction, const Sale& sale, std::span<const OrderId> ids,
                                Change change) {
    if (ids.empty()) return {};
    const Instruction instruction{.change = change, .actor = std::string{by_system}};
    const auto orders = lock_stored(transaction, ids).orders;
    // The change comes after any that the locks have waited for.
    const auto now = transaction.value<Instant>(statement(sql::present_time)).value();
    std::vector<Revision> revisions;
    revisions.reserve(ids.size());
    for (const auto& order : orders) {
        if (auto after = changed(order, instruction, now); after && *after != order)
            revisions.push_back({order, std::move(*after)});
    }
    return save(transaction, revisions, {{sale.id, sale}});
}

}  // namespace seckill::orders
