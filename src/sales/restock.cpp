#include "sales/restock.hpp"

#include <cassert>
#include <stdexcept>

#include "hmdp/hand_edits.hpp"
#include "journal/sale_writes.hpp"
#include "sales/actions.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

void set_total(Transaction& transaction, Sale& sale, std::int64_t total) {
    add_to_stock(transaction, {&sale.id, 1}, total - sale.total);
    sale.stock += total - sale.total;
    sale.total = total;
    assert(sale.stock >= 0);
}

void require_restock_finished(Stores& stores, Transaction& transaction, Sale& sale) {
    if (sale.target_total && !finish_restock(stores, transaction, sale))
        throw std::runtime_error{"the sale is being rebuilt"};
}

/// These refusals are results, not denials, so that an `Idempotency-Key` remembers them.
constexpr std::int64_t refused_above_limit = -1;
constexpr std::int64_t refused_below_sold = -2;

Rows latest_restock_of(const Sale& sale) {
    return {"seckill_restock", statement("voucher_id = ? AND version = ?", sale.id, sale.restock_number)};
}

/// Returns the restock's number, or one of those refusals.
Answer<std::int64_t> record_restock(Stores& stores, Transaction& transaction, SaleId id, std::int64_t delta,
                                    std::string_view actor) {
    auto sale = lock_unretired_sale(transaction, id);
    if (!sale) return tl::unexpected{sale.error()};
    if (sale->terms.called_off) return deny(Denial::called_off);
    // Refusing now, with nothing recorded, is better than a failure that the keeper turns into a restock
    // later.
    if (!inspect(stores.redis, sale->key_tag()).loaded())
        throw std::runtime_error{"the sale is being rebuilt"};
    require_restock_finished(stores, transaction, *sale);
    if (stores.policy.beside_hmdp && delta > 0) hmdp::withdraw_closed_units(stores, transaction, *sale);
    if (sale->total + delta > max_total) return refused_above_limit;
    if (sale->total + delta < 0) return refused_below_sold;

    ++sale->restock_number;
    sale->target_total = sale->total + delta;
    // Redis never offers more than MySQL can store: new units go to MySQL first, withdrawn ones leave it
    // last.
    if (delta > 0) set_total(transaction, *sale, *sale->target_total);
    update_sale(transaction, *sale);
    transaction.write(latest_restock_of(*sale), statement(sql::insert_restock, id, sale->restock_number,
                                                          delta, sale->target_total, actor));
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
    const auto recorded = once(stores, key, [&](Transaction& transaction) {
        return record_restock(stores, transaction, id, delta, actor);
    });
    if (!recorded) return recorded;
    if (*recorded < 0)
        return deny(*recorded == refused_above_limit ? Denial::above_limit : Denial::below_sold);

    std::optional<std::int64_t> total;
    stores.transact([&](Transaction& transaction) {
        auto sale = lock_sale(transaction, id);
        if (sale && sale->restock_number == *recorded) require_restock_finished(stores, transaction, *sale);
        // In the transaction, because a MySQL that went back after it would make a refusal of this.
        total = transaction.value(statement(sql::total_if_applied, id, *recorded));
        return true;
    });
    if (!total) return deny(Denial::below_sold);
    return *total;
}

bool finish_restock(Stores& stores, Transaction& transaction, Sale& sale) {
    // After Redis lost data, it may know of fewer sold units than MySQL has rows.
    const bool possible = *sale.target_total >= sale.total - sale.stock;
    const auto asked_of_redis = (possible ? *sale.target_total : sale.total) + sale.written_off;
    static const redis::Script script{lua::restock_lua};
    transaction.journal_what_it_read();
    const auto reply = stores.redis.call(script, stores.redis.keys().up_to(sale.key_tag()), sale.id,
                                         sale.generation, sale.restock_number, asked_of_redis);
    if (reply.is_nil()) return false;
    require_current_redis(stores.redis, reply, sale);
    if (sale.may_have_line()) announce(stores.redis, std::array{sale.key_tag()});
    if (possible && reply.integer() == asked_of_redis) set_total(transaction, sale, *sale.target_total);
    transaction.write(latest_restock_of(sale),
                      statement(sql::record_outcome_of_restock, sale.total == *sale.target_total, sale.id,
                                sale.restock_number));
    if (sale.total == *sale.target_total) {
        transaction.query(statement(sql::select_restock, sale.id, sale.restock_number), [&](Row row) {
            std::int64_t delta = 0;
            std::string actor;
            row.read(delta, actor);
            record_action(transaction, sale.id, "restock", actor,
                          {{"total", {{"from", sale.total - delta}, {"to", sale.total}}}});
        });
    }
    sale.target_total.reset();
    update_sale(transaction, sale);
    return true;
}

}  // namespace seckill::sales
