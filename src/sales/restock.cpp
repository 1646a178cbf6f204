#include "sales/restock.hpp"

#include <stdexcept>

#include "hmdp/hand_edits.hpp"
#include "sales/actions.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

void set_total(Stores& stores, Sale& sale, std::int64_t total) {
    add_to_stock(stores.mysql, {&sale.id, 1}, total - sale.total);
    sale.stock += total - sale.total;
    sale.total = total;
}

void require_restock_finished(Stores& stores, Sale& sale) {
    if (sale.target_total && !finish_restock(stores, sale))
        throw std::runtime_error{"the sale is being rebuilt"};
}

/// These refusals are results, not denials, so that an `Idempotency-Key` remembers them.
constexpr std::int64_t refused_above_limit = -1;
constexpr std::int64_t refused_below_sold = -2;

void journal_restock(MySql& mysql, const Sale& sale) {
    mysql.changes().rows.push_back(
        {"seckill_restock", statement("voucher_id = ? AND version = ?", sale.id, sale.restock_number)});
}

/// Returns the restock's number, or one of those refusals.
Answer<std::int64_t> record_restock(Stores& stores, SaleId id, std::int64_t delta, std::string_view actor) {
    auto sale = lock_unretired_sale(stores, id);
    if (!sale) return tl::unexpected{sale.error()};
    // Refusing now, with nothing recorded, is better than a failure that the keeper turns into a restock
    // later.
    if (!inspect(stores.redis, sale->place()).loaded()) throw std::runtime_error{"the sale is being rebuilt"};
    require_restock_finished(stores, *sale);
    if (stores.policy.beside_hmdp && delta > 0) hmdp::withdraw_closed_units(stores, *sale);
    if (sale->total + delta > max_total) return refused_above_limit;
    if (sale->total + delta < 0) return refused_below_sold;

    ++sale->restock_number;
    sale->target_total = sale->total + delta;
    // Redis never offers more than MySQL can store: new units go to MySQL first, withdrawn ones leave it
    // last.
    if (delta > 0) set_total(stores, *sale, *sale->target_total);
    update_sale(stores.mysql, *sale);
    stores.mysql.execute(
        statement(sql::insert_restock, id, sale->restock_number, delta, sale->target_total, actor));
    journal_restock(stores.mysql, *sale);
    return sale->restock_number;
}

}  // namespace

Answer<std::int64_t> restock(Stores& stores, SaleId id, std::int64_t delta, std::string_view actor,
                             const std::optional<RequestKey>& key) {
    if (delta == 0 || delta < -max_total || delta > max_total) {
        throw Invalid{"delta", "must be from -2147483647 to 2147483647, and not 0"};
    }
    bring_in_step(stores, id);
    stores.may_have_changed = false;  // That was only upkeep.
    const auto recorded = once(stores, key, [&] { return record_restock(stores, id, delta, actor); });
    if (!recorded) return recorded;
    if (*recorded < 0)
        return deny(*recorded == refused_above_limit ? Denial::above_limit : Denial::below_sold);

    std::optional<std::int64_t> total;
    stores.transact([&] {
        auto sale = lock_sale(stores.mysql, id);
        if (sale && sale->restock_number == *recorded) require_restock_finished(stores, *sale);
        // In the transaction, because a MySQL that went back after it would make a refusal of this.
        total = stores.mysql.value(statement(sql::total_if_applied, id, *recorded));
        return true;
    });
    if (!total) return deny(Denial::below_sold);
    return *total;
}

bool finish_restock(Stores& stores, Sale& sale) {
    // After Redis lost data, it may know of fewer sold units than MySQL has rows.
    const bool possible = *sale.target_total >= sale.total - sale.stock;
    static const redis::Script script{lua::restock_lua};
    const auto reply =
        stores.redis.call(script, stores.redis.keys().of(sale.place(), {Key::sale, Key::stock}),
                          sale.generation, sale.restock_number, possible ? *sale.target_total : sale.total);
    if (reply.is_nil()) return false;
    stores.redis.require_replicas(reply);
    if (possible && reply.integer() == sale.target_total) set_total(stores, sale, *sale.target_total);
    stores.mysql.execute(
        statement(sql::settle_restock, sale.total == *sale.target_total, sale.id, sale.restock_number));
    journal_restock(stores.mysql, sale);
    if (sale.total == *sale.target_total) {
        stores.mysql.query(statement(sql::select_restock, sale.id, sale.restock_number), [&](Row row) {
            std::int64_t delta = 0;
            std::string actor;
            row.read(delta, actor);
            record_action(stores.mysql, sale.id, "restock", actor,
                          {{"total", {{"from", sale.total - delta}, {"to", sale.total}}}});
        });
    }
    sale.target_total.reset();
    update_sale(stores.mysql, sale);
    return true;
}

}  // namespace seckill::sales
