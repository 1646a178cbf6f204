#include "sales/call_off.hpp"

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "orders/release.hpp"
#include "orders/revisions.hpp"
#include "sales/actions.hpp"
#include "sales/campaigns.hpp"
#include "sales/upkeep.hpp"
#include "sales_sql.hpp"
#include "store/redis/active_sales.hpp"

namespace seckill::sales {
namespace {

void wind_up_batch(Stores& stores, SaleId id) {
    constexpr std::int64_t batch = 2000;
    std::vector<orders::Release> owed;
    stores.transact([&](Transaction& transaction) {
        owed.clear();
        const auto sale = lock_sale(transaction, id);
        // In a hold, an order that shows as unpaid may have been paid.
        if (!sale || !sale->terms.called_off || transaction.on_hold()) return false;
        // Locking them afterwards by primary key, as a payment does, keeps the two from deadlocking.
        const auto ids = transaction.column<OrderId>(statement(sql::orders_to_wind_up, id, batch));
        owed = orders::change_all(transaction, *sale, ids, Change::call_off);
        return true;
    });
    orders::apply_releases(stores, owed);
}

/// After the commit, because Redis then ends the line for good.
void stop_selling(Stores& stores, SaleId id) {
    stores.transact([&](Transaction& transaction) {
        const auto sale = lock_sale(transaction, id);
        if (!sale || !sale->terms.called_off) throw WentBack{"MySQL no longer has the call-off"};
        if (sale->retired) return false;
        transaction.journal_what_it_read();
        configure(stores.redis, *sale);
        const auto key_tag = sale->key_tag();
        announce(stores.redis, {&key_tag, 1});
        return false;
    });
}

/// `lock` returns the sales. Each is left as `call_off` says, and the result is whether that is news for any.
Answer<bool> call_off_sales(Stores& stores,
                            const std::function<Answer<std::vector<Sale>>(Transaction&)>& lock,
                            const std::optional<std::string>& reason, std::string_view actor) {
    boost::json::object changes;
    if (reason) changes["reason"] = {{"to", *reason}};
    std::vector<SaleId> newly;
    const auto sales = stores.decide([&](Transaction& transaction) {
        newly.clear();
        auto locked = lock(transaction);
        for (auto& sale : locked ? std::span{*locked} : std::span<Sale>{}) {
            if (sale.terms.called_off) continue;
            mark_called_off(stores, transaction, sale);
            record_action(transaction, sale.id, "call_off", actor, changes);
            newly.push_back(sale.id);
        }
        return locked;
    });
    if (!sales) return tl::unexpected{sales.error()};
    for (const auto id : newly) log::info("sale_called_off", {{"sale", id}});
    stores.may_have_changed = true;
    for (const auto& sale : *sales) stop_selling(stores, sale.id);
    for (const auto& sale : *sales) try_and_log("call_off_delayed", [&] { wind_up_batch(stores, sale.id); });
    return !newly.empty();
}

}  // namespace

void mark_called_off(Stores& stores, Transaction& transaction, Sale& sale) {
    auto& terms = sale.terms;
    terms.called_off = true;
    // The entries of a draw can end only once they have their ranks.
    if (terms.draw_time) terms.draw_time = std::min(*terms.draw_time, stores.environment.now());
    update_terms(transaction, sale,
                 std::array{&field_with_column("called_off"), &field_with_column("draw_time")});
    ++sale.edit_number;
    update_sale(transaction, sale);
}

Answer<bool> call_off(Stores& stores, SaleId id, const std::optional<std::string>& reason,
                      std::string_view actor) {
    const auto lock = [id](Transaction& transaction) -> Answer<std::vector<Sale>> {
        const auto sale = lock_sale(transaction, id);
        if (!sale) return deny(Denial::no_such_sale);
        return std::vector{*sale};
    };
    return call_off_sales(stores, lock, reason, actor);
}

Answer<bool> call_off_campaign(Stores& stores, const std::string& campaign,
                               const std::optional<std::string>& reason, std::string_view actor) {
    const auto lock = [&](Transaction& transaction) -> Answer<std::vector<Sale>> {
        return find_campaign(transaction, campaign).map([&](const auto&) {
            return lock_sales_of_campaign(transaction, campaign);
        });
    };
    return call_off_sales(stores, lock, reason, actor);
}

bool wind_up_called_off_sales(Stores& stores) {
    bool wound_up = false;
    for (const auto id : stores.mysql.column<SaleId>(statement(sql::sales_to_wind_up))) {
        // One sale that fails must not hold up those after it.
        wound_up = try_and_log("call_off_delayed", [&] { wind_up_batch(stores, id); }) || wound_up;
    }
    return wound_up;
}

}  // namespace seckill::sales
