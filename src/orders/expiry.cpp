#include "orders/expiry.hpp"

#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "orders/release.hpp"
#include "orders_sql.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::orders {
namespace {

metrics::Counter expired_orders{{"orders_expired_total", "Orders that were not paid in time."}};

std::vector<Holder> lock_due_orders(MySql& mysql, SaleId sale, std::size_t limit) {
    // Locking by primary key, as a payment does, keeps the two from deadlocking.
    const auto ids = mysql.column<OrderId>(statement(sql::due_orders, sale, limit));
    std::vector<Holder> orders;
    mysql.query(statement(sql::lock_unpaid_orders, ids), [&](Row row) {
        auto& [buyer, order] = orders.emplace_back();
        row.read(buyer, order);
    });
    return orders;
}

constexpr std::int64_t expiry_batch = 2000;

/// Returns how many orders expired.
std::int64_t expire_batch(Stores& stores, SaleId id) {
    std::int64_t count = 0;
    std::optional<Release> owed;
    stores.transact([&] {
        if (stores.on_hold) return false;
        const auto sale = lock_sale(stores.mysql, id);
        auto due = lock_due_orders(stores.mysql, id, expiry_batch);
        count = sale ? std::ssize(due) : 0;
        owed = count == 0 ? std::nullopt
                          : free_units(stores, *sale, std::move(due), OrderState::expired, by_system);
        return true;
    });
    expired_orders.add(count);
    if (owed) apply_releases(stores, {&*owed, 1});
    return count;
}

}  // namespace

/// Searching all sales takes MySQL some microseconds for each, so the more there are the less often it is
/// done.
std::vector<SaleId> Expiry::sales_with_due_orders() {
    auto& mysql = stores_.mysql;
    if (const auto now = Clock::now(); now >= next_search_) {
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
