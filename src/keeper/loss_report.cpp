#include "keeper/loss_report.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "keeper_sql.hpp"
#include "orders/rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

/// The recovery only closed these sales, because their keys are the last record of who had won.
std::vector<KeyTag> lost_sales_in_redis(Redis& redis, Transaction& transaction) {
    const auto last = transaction.value(statement(sql::last_sale_of_held_losses));
    auto sales = last ? listed_sales(redis) : std::vector<KeyTag>{};
    std::erase_if(sales, [&](KeyTag key_tag) {
        return number(key_tag.sale) > last || find_sale(transaction, key_tag.sale);
    });
    return sales;
}

void give_up(Redis& redis, KeyTag lost_sale) {
    scan_order_ids(redis, lost_sale, [&](std::span<const Holder> holders) {
        for (const auto& [buyer, order] : holders)
            log::error("win_given_up", {{"sale", lost_sale.sale}, {"buyer", buyer}, {"order", order}});
    });
    remove_from_redis(redis, lost_sale);
}

/// Those records still count the lost sales' units and buyers. The keeper makes each anew from the sales that
/// are left.
void remove_records_of_campaigns(Redis& redis, std::span<const KeyTag> lost_sales) {
    for (const auto key_tag : lost_sales) {
        if (key_tag.campaign != 0) redis.run("UNLINK", redis.keys().of(key_tag, Key::campaign));
    }
}

/// Redis's record of a campaign is made from its sales, so it will not know of these orders. MySQL would then
/// reject their buyers' next wins.
void take_orders_of_lost_sales_out_of_campaigns(Transaction& transaction) {
    const auto orders = transaction.column<OrderId>(statement(sql::campaign_orders_of_lost_sales));
    if (!orders.empty())
        transaction.write({"tb_voucher_order", statement("id IN (?)", orders)},
                          statement(sql::leave_campaign, orders));
}

std::vector<SaleId> missing_sales(Reader& mysql, std::int64_t first, std::int64_t last) {
    std::vector<SaleId> missing;
    if (first > last) return missing;
    const auto present = mysql.column<SaleId>(statement(sql::vouchers_between, first, last));
    for (auto id = first; id <= last && missing.size() < Recovery::max_listed; ++id) {
        if (!std::ranges::binary_search(present, SaleId{id})) missing.push_back(SaleId{id});
    }
    return missing;
}

}  // namespace

bool Recovery::is_over() const {
    return !restoring &&
           std::ranges::all_of(losses, [](const Loss& loss) { return loss.state >= LossState::restored; });
}

Recovery describe_recovery(Stores& stores) {
    Recovery recovery{.journal_limit = stores.policy.journal_bytes};
    try_and_log("journal_not_seen", [&] {
        recovery.journal = journal_reach(stores.redis, stores.environment.now(), stores.policy.retain);
    });
    recovery.restoring = stores.mysql.open_loss() == LossState::restoring;
    if (recovery.restoring) return recovery;

    auto& mysql = stores.mysql.connection();
    mysql.query(statement(sql::select_losses), [&](Row row) {
        auto& loss = recovery.losses.emplace_back();
        std::int64_t kept_sale = 0;
        std::int64_t lost_sale = 0;
        row.read(loss.state, loss.kept_until, loss.noticed, loss.restored, loss.missing, loss.accepted_by,
                 kept_sale, lost_sale);
        if (loss.state == LossState::held || loss.state == LossState::accepted)
            loss.lost_sales = missing_sales(mysql, kept_sale + 1, lost_sale);
        if (loss.state == LossState::held)
            std::copy_n(loss.lost_sales.begin(),
                        std::min(loss.lost_sales.size(), Recovery::max_listed - recovery.lost_sales.size()),
                        std::back_inserter(recovery.lost_sales));
    });
    if (recovery.is_over()) return recovery;
    recovery.doubtful_count = mysql.value(statement(sql::count_doubtful)).value();
    for (const auto state :
         {OrderState::refunding, OrderState::unpaid, OrderState::paid, OrderState::redeemed}) {
        const auto room = Recovery::max_listed - recovery.doubtful_orders.size();
        std::ranges::move(orders::find_stored(mysql, {.state = state, .newest_first = true, .limit = room}),
                          std::back_inserter(recovery.doubtful_orders));
    }
    return recovery;
}

void accept_loss(Stores& stores, std::string_view actor) {
    std::vector<KeyTag> lost_sales;
    stores.transact([&](Transaction& transaction) {
        lost_sales = lost_sales_in_redis(stores.redis, transaction);
        remove_records_of_campaigns(stores.redis, lost_sales);
        take_orders_of_lost_sales_out_of_campaigns(transaction);
        if (transaction.write({"seckill_loss", Sql{"state = 3"}}, statement(sql::accept_losses, actor)) == 0)
            return false;
        transaction.write(Unjournalled::recomputed, statement(sql::clear_only_in_redis));
        log::warn("loss_accepted", {{"by", actor}});
        return true;
    });
    for (const auto key_tag : lost_sales)
        try_and_log("keys_not_removed", [&] { give_up(stores.redis, key_tag); });
}

}  // namespace seckill::keeper
