#include "hmdp/hand_edits.hpp"

#include "base/log.hpp"
#include "hmdp/beside.hpp"
#include "hmdp_sql.hpp"
#include "journal/sale_writes.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::hmdp {
namespace {

void adopt_as_restock(Stores& stores, Transaction& transaction, Sale& sale, std::int64_t delta) {
    sale.total += delta;
    ++sale.restock_number;
    update_sale(transaction, sale);
    transaction.write(
        {"seckill_restock", statement("voucher_id = ? AND version = ?", sale.id, sale.restock_number)},
        statement(sql::insert_hand_restock, sale.id, sale.restock_number, delta, sale.total));
    stores.redis.run("HSET", stores.redis.keys().of(sale.key_tag(), Key::sale), "total",
                     sale.total_in_redis(), "version", sale.restock_number);
    log::info("hand_edit_adopted", {{"sale", sale.id}, {"delta", delta}, {"total", sale.total}});
}

}  // namespace

HandEdit review_hand_edits(Stores& stores, Transaction& transaction, Sale& sale) {
    // Read before Redis: a release that is applied meanwhile can then make the stock look high, but never
    // low.
    const auto owed = transaction.value(statement(sql::owed_units, sale.id)).value_or(0);
    const auto live = inspect(stores.redis, sale.key_tag());
    if (!live.has_keys() || !live.beside_hmdp || sale.target_total || live.total != sale.total_in_redis() ||
        transaction.on_hold())
        return {};
    const auto queued = live.holders - count_holders(transaction, sale.id);
    if (queued < 0) return {};

    const auto unsold = sale.total - count_live(transaction, sale);
    HandEdit edit{.in_mysql = sale.stock - unsold, .in_redis = *live.stock + queued + owed - unsold};
    // A Redis that went back can have a stock of 0 without anybody's hand. An earlier release left no stamp.
    const bool may_be_old = !live.stamp.empty() && live.stamp != live.history;
    const bool closed =
        may_be_old ? sale.closed_by_hand : *live.stock <= 0 && (sale.closed_by_hand || edit.in_redis < 0);
    if (std::exchange(sale.closed_by_hand, closed) != closed) {
        update_sale(transaction, sale);
        log::info(closed ? "closed_by_hand" : "reopened_by_hand", {{"sale", sale.id}});
    }
    if (edit.in_mysql != 0 && edit.in_mysql == edit.in_redis && sale.stock >= 0) {
        adopt_as_restock(stores, transaction, sale, edit.in_mysql);
        return {};
    }
    if (owed > 0 && edit.in_redis > 0 && edit.in_redis <= owed) edit.in_redis = 0;
    return edit;
}

void withdraw_closed_units(Stores& stores, Transaction& transaction, Sale& sale) {
    const auto edit = review_hand_edits(stores, transaction, sale);
    if (!sale.closed_by_hand || edit.in_redis >= 0) return;
    add_to_stock(transaction, {&sale.id, 1}, edit.in_redis - edit.in_mysql);
    sale.stock += edit.in_redis - edit.in_mysql;
    adopt_as_restock(stores, transaction, sale, edit.in_redis);
}

bool review_hand_edits(Stores& stores, SaleId id) {
    bool closed = false;
    stores.transact([&](Transaction& transaction) {
        auto sale = lock_sale(transaction, id);
        if (sale) review_hand_edits(stores, transaction, *sale);
        closed = sale && sale->closed_by_hand;
        return true;
    });
    return closed;
}

}  // namespace seckill::hmdp
