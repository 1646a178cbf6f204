#include "orders/expiry.hpp"

#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/sale_writes.hpp"
#include "orders/outages.hpp"
#include "orders/release.hpp"
#include "orders/revisions.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

metrics::Counter expired_orders{{"orders_expired_total", "Orders that were not paid in time."}};

constexpr std::int64_t expiry_batch = 2000;

struct DueOrder {
    OrderId id{};
    Instant created;
    Instant pay_by;
    /// Its deadline has been moved for the outages up to here.
    Instant credited_until;
};

std::vector<DueOrder> lock_due_orders(Transaction& transaction, SaleId sale,
                                      std::chrono::milliseconds grace) {
    // Locking by primary key, as a payment does, keeps the two from deadlocking.
    const auto ids = transaction.column<OrderId>(statement(sql::due_orders, sale, grace, expiry_batch));
    std::vector<DueOrder> orders;
    transaction.query(statement(sql::lock_due_orders, ids, grace), [&](Row row) {
        auto& [id, created, pay_by, credited_until] = orders.emplace_back();
        row.read(id, created, pay_by, credited_until);
    });
    return orders;
}

/// Moves the deadlines of the orders that have lived through an outage, and returns the other orders.
std::vector<OrderId> credit_outages(Transaction& transaction, std::span<const DueOrder> due,
                                    std::chrono::milliseconds grace) {
    if (due.empty()) return {};
    const auto outages =
        outages_after(transaction, std::ranges::min(due, {}, &DueOrder::credited_until).credited_until);
    std::vector<OrderId> overdue;
    std::vector<OrderId> moved;
    Sql deadlines;
    for (const auto& [id, created, pay_by, credited_until] : due) {
        const auto first = std::ranges::upper_bound(outages, credited_until, {}, &Outage::ended);
        if (const auto later = deadline_after({first, outages.end()}, created, pay_by + grace) - grace;
            later > pay_by) {
            moved.push_back(id);
            deadlines.text += statement(" WHEN ? THEN ?", id, later).text;
        } else {
            overdue.push_back(id);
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
    std::vector<Release> owed;
    stores.transact([&](Transaction& transaction) {
        owed.clear();
        const auto sale = lock_sale(transaction, id);
        if (!sale) return false;
        const auto grace = grace_for(sale->terms.pay_within.value_or(std::chrono::seconds{}));
        const auto due = lock_due_orders(transaction, id, grace);
        const auto overdue = credit_outages(transaction, due, grace);
        due_count = std::ssize(due);
        expired_count = std::ssize(overdue);
        owed = change_all(transaction, *sale, overdue, Change::expire);
        return true;
    });
    expired_orders.add(expired_count);
    apply_releases(stores, owed);
    return due_count;
}

/// Those of the sales that have an order which is due `within` that time.
Expiry::Graces with_due_orders(Reader& mysql, const Expiry::Graces& sales, std::chrono::milliseconds within) {
    std::map<std::chrono::milliseconds, std::vector<SaleId>> by_grace;
    for (const auto& [id, grace] : sales) by_grace[grace].push_back(id);
    Sql any_is_due{"FALSE"};
    for (const auto& [grace, ids] : by_grace)
        any_is_due.text += " OR " + statement(sql::is_due_within, ids, within - grace).text;
    Expiry::Graces found;
    for (const auto id : mysql.column<SaleId>(statement(sql::sales_with_orders, any_is_due)))
        found.emplace(id, sales.at(id));
    return found;
}

}  // namespace

/// Searching all sales takes MySQL some microseconds for each, so the more there are the less often it is
/// done.
Expiry::Graces Expiry::sales_with_due_orders() {
    auto& mysql = stores_.mysql;
    if (const auto now = stores_.environment.steady_now(); now >= next_search_) {
        std::vector<SaleId> ids;
        Graces sales;
        mysql.query(statement(sql::sales_with_deadlines), [&](Row row) {
            std::chrono::seconds pay_within{};
            row.read(ids.emplace_back(), pay_within);
            sales[ids.back()] = grace_for(pay_within);
        });
        if (sales.empty()) return {};
        hmdp::add_missing_deadlines(stores_, ids);
        const std::chrono::milliseconds rest{std::min<std::int64_t>(std::ssize(sales), 10'000)};
        due_soon_ = with_due_orders(mysql, sales, rest);
        next_search_ = now + rest;
    }
    return due_soon_.empty() ? Graces{} : with_due_orders(mysql, due_soon_, {});
}

bool Expiry::run() {
    auto sales = sales_with_due_orders();
    bool expired = false;
    // Finding the sales reads every due order, so it is done once for several turns.
    for (int turn = 0; turn < 10 && !sales.empty(); ++turn) {
        std::erase_if(sales, [&](const auto& sale) {
            std::int64_t count = 0;
            // One sale that fails must not hold up those after it.
            try_and_log("expiry_failed", [&] { count = expire_batch(stores_, sale.first); });
            expired = expired || count > 0;
            return count < expiry_batch;
        });
    }
    return expired;
}

}  // namespace seckill::orders
