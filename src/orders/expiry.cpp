#include "orders/expiry.hpp"

#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/sale_writes.hpp"
#include "orders/outages.hpp"
#include "orders/release.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

metrics::Counter expired_orders{{"orders_expired_total", "Orders that were not paid in time."}};

constexpr std::int64_t expiry_batch = 2000;

struct DueOrder {
    Holder holder;
    Instant created;
    Instant pay_by;
    /// Its deadline has been moved for the outages up to here.
    Instant credited_until;
};

std::vector<DueOrder> lock_due_orders(Transaction& transaction, SaleId sale) {
    // Locking by primary key, as a payment does, keeps the two from deadlocking.
    const auto ids = transaction.column<OrderId>(statement(sql::due_orders, sale, expiry_batch));
    std::vector<DueOrder> orders;
    transaction.query(statement(sql::lock_unpaid_orders, ids), [&](Row row) {
        auto& [holder, created, pay_by, credited_until] = orders.emplace_back();
        row.read(holder.buyer, holder.order, created, pay_by, credited_until);
    });
    return orders;
}

/// Moves the deadlines of the orders that have lived through an outage, and returns the other orders.
std::vector<Holder> credit_outages(Transaction& transaction, std::span<const DueOrder> due) {
    if (due.empty()) return {};
    const auto outages =
        outages_after(transaction, std::ranges::min(due, {}, &DueOrder::credited_until).credited_until);
    std::vector<Holder> overdue;
    std::vector<OrderId> moved;
    Sql deadlines;
    for (const auto& [holder, created, pay_by, credited_until] : due) {
        const auto first = std::ranges::upper_bound(outages, credited_until, {}, &Outage::ended);
        if (const auto later = deadline_after({first, outages.end()}, created, pay_by); later > pay_by) {
            moved.push_back(holder.order);
            deadlines.text += statement(" WHEN ? THEN ?", holder.order, later).text;
        } else {
            overdue.push_back(holder);
        }
    }
    if (!moved.empty())
        transaction.write(Unjournalled::recomputed,
                          statement(sql::move_deadlines, deadlines, outages.back().ended, moved));
    return overdue;
}

/// Returns how many orders were due.
std::int64_t expire_batch(Stores& stores, SaleId id) {
    std::int64_t due_count = 0;
    std::int64_t expired_count = 0;
    std::optional<Release> owed;
    stores.transact([&](Transaction& transaction) {
        const auto sale = lock_sale(transaction, id);
        if (!sale) return false;
        const auto due = lock_due_orders(transaction, id);
        auto overdue = credit_outages(transaction, due);
        due_count = std::ssize(due);
        expired_count = std::ssize(overdue);
        owed = overdue.empty()
                   ? std::nullopt
                   : free_units(transaction, *sale, std::move(overdue), OrderState::expired, by_system);
        return true;
    });
    expired_orders.add(expired_count);
    if (owed) apply_releases(stores, {&*owed, 1});
    return due_count;
}

}  // namespace

/// Searching all sales takes MySQL some microseconds for each, so the more there are the less often it is
/// done.
std::vector<SaleId> Expiry::sales_with_due_orders() {
    auto& mysql = stores_.mysql;
    if (const auto now = stores_.environment.steady_now(); now >= next_search_) {
        const auto sales = mysql.column<SaleId>(statement(sql::sales_with_deadlines));
        if (sales.empty()) return {};
        hmdp::add_missing_deadlines(stores_, sales);
        const std::chrono::milliseconds rest{std::min<std::int64_t>(std::ssize(sales), 10'000)};
        due_soon_ = mysql.column<SaleId>(statement(sql::sales_with_due_orders, sales, rest));
        next_search_ = now + rest;
    }
    if (due_soon_.empty()) return {};
    return mysql.column<SaleId>(statement(sql::sales_with_due_orders, due_soon_, 0));
}

bool Expiry::run() {
    auto sales = sales_with_due_orders();
    bool expired = false;
    // Finding the sales reads every due order, so it is done once for several turns.
    for (int turn = 0; turn < 10 && !sales.empty(); ++turn) {
        std::erase_if(sales, [&](SaleId id) {
            std::int64_t count = 0;
            // One sale that fails must not hold up those after it.
            try_and_log("expiry_failed", [&] { count = expire_batch(stores_, id); });
            expired = expired || count > 0;
            return count < expiry_batch;
        });
    }
    return expired;
}

}  // namespace seckill::orders
