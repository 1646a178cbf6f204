#include "sales/upkeep.hpp"

#include "base/log.hpp"
#include "hmdp/beside.hpp"
#include "orders/owed.hpp"
#include "sales/actions.hpp"
#include "sales/diagnosis.hpp"
#include "sales/restock.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

bool made_after_loss(MySql& mysql, SaleId id) {
    return !mysql.value(statement(sql::loss_that_knew_sale, id));
}

/// Opens a sale that never was open. False if it already has orders, which takes a rebuild.
bool load(Stores& stores, const Sale& sale) {
    static const redis::Script script{lua::load_lua};
    auto& redis = stores.redis;
    const auto place = sale.place();
    enlist(redis, {&place, 1});
    auto keys = redis.keys().up_to(place, Key::holders);
    if (sale.terms.campaign &&
        !stores.mysql.value(statement(sql::loaded_sale_of_campaign, sale.terms.campaign)))
        keys.push_back(redis.keys().of(place, Key::campaign));
    const auto reply =
        redis.call(script, keys, sale.total, sale.stock, hash_of(sale, hmdp::sells(sale, stores.policy)));
    redis.require_replicas(reply);
    return reply.text() == "loaded";
}

/// Redis forgets the pause only at the next look, when the commit is certain.
void save_pause(Stores& stores, Sale sale) {
    if (sale.terms.paused) {
        stores.redis.run("HDEL", stores.redis.keys().of(sale.place(), Key::sale), "unsaved_pause");
        return;
    }
    sale.terms.paused = true;
    update_terms(stores.mysql, sale, pause_edit(true).fields);
    const auto actor = stores.redis.run("HGET", stores.redis.keys().of(sale.place(), Key::sale), "paused_by");
    record_action(stores.mysql, sale.id, "pause", actor.is_nil() ? std::string{by_system} : actor.text(),
                  {{"paused", {{"from", false}, {"to", true}}}});
}

/// Retirement counts from the log's last edit of the end, so one that passed the service by is logged too.
void log_end_set_by_sql(Stores& stores, const Sale& sale, const LiveSale& live) {
    if (live.edit_number != sale.edit_number || live.terms.end == sale.terms.end) return;
    auto before = sale.terms;
    before.end = live.terms.end;
    record_action(stores.mysql, sale.id, "edit", by_system,
                  changes_between(&before, &sale.terms, stores.mysql.options().zone));
}

/// Redis goes first: if the commit is lost, the next sweep finds a sale without keys that is due to retire.
void retire(Stores& stores, Sale sale) {
    orders::for_owed_releases(stores.mysql, sale.id, [&](std::span<const orders::Release> page) {
        for (const auto& release : page) orders::settle_releases(stores.mysql, {&release.id, 1});
    });
    remove_from_redis(stores.redis, sale.place());
    if (sale.terms.campaign &&
        !stores.mysql.value(statement(sql::other_sale_of_campaign, sale.terms.campaign, sale.id)))
        stores.redis.run("UNLINK", stores.redis.keys().of(sale.place(), Key::campaign));
    sale.retired = true;
    update_sale(stores.mysql, sale);
    log::info("sale_retired", {{"sale", sale.id}});
}

std::optional<std::string_view> apply_remedy(Stores& stores, Sale& sale) {
    std::optional<std::string_view> rebuild;
    if (!stores.policy.beside_hmdp) note_rules(stores.mysql, sale);  // Someone may have set one by SQL.
    const auto live = inspect(stores.redis, sale.place());
    const auto diagnosis = diagnose(stores, sale, live);
    // During a hold MySQL may lack orders, so nothing that was on sale before is opened from it.
    const bool opens =
        diagnosis.remedy == Remedy::rebuild ||
        (diagnosis.remedy == Remedy::load && stores.on_hold && !made_after_loss(stores.mysql, sale.id));
    if (stores.on_hold && (opens || diagnosis.remedy == Remedy::retire)) return std::nullopt;
    switch (diagnosis.remedy) {
        case Remedy::none:
            break;
        case Remedy::load:
            if (!load(stores, sale)) rebuild = "it has orders and no keys";
            sale.generation = 1;
            update_sale(stores.mysql, sale);
            break;
        case Remedy::rebuild:
            rebuild = diagnosis.reason;
            break;
        case Remedy::finish_restock:
            finish_restock(stores, sale);
            break;
        case Remedy::configure:
            log_end_set_by_sql(stores, sale, live);
            configure(stores.redis, sale);
            break;
        case Remedy::save_pause:
            save_pause(stores, sale);
            break;
        case Remedy::retire:
            retire(stores, sale);
            break;
    }
    return rebuild;
}

}  // namespace

std::optional<std::string_view> bring_in_step(Stores& stores, SaleId id) {
    std::optional<std::string_view> rebuild;
    stores.transact([&] {
        auto sale = lock_sale(stores.mysql, id);
        if (sale) rebuild = apply_remedy(stores, *sale);
        return true;
    });
    return rebuild;
}

void bring_in_step(Stores& stores, std::span<const SaleId> ids) {
    stores.transact([&] {
        for (const auto id : ids) {
            if (auto sale = lock_sale(stores.mysql, id)) apply_remedy(stores, *sale);
        }
        return true;
    });
}

bool configure(Redis& redis, const Sale& sale, bool forget_unsaved_pause, Tightening tightening) {
    static const redis::Script script{lua::configure_lua};
    auto fields = hash_of_terms(sale);
    if (forget_unsaved_pause) fields.insert(fields.end(), {"unsaved_pause", "0"});
    const auto keys = redis.keys().up_to(sale.place());
    return redis
               .call(script, keys, sale.edit_number, tightening == Tightening::group,
                     tightening == Tightening::quantity ? sale.terms.max_quantity : 0, fields)
               .text() != "entries_wait";
}

}  // namespace seckill::sales
