#include "sales/upkeep.hpp"

#include "base/log.hpp"
#include "orders/events.hpp"
#include "orders/owed.hpp"
#include "sales/diagnosis.hpp"
#include "sales/restock.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/mysql/requests.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

bool made_after_loss(MySql& mysql, SaleId id) {
    return !mysql.value(statement(sql::loss_that_knew_sale, id));
}

/// Opens a sale that never was open. False if it already has orders, which takes a rebuild.
bool load(Redis& redis, const Sale& sale, bool beside_hmdp) {
    static const redis::Script script{lua::load_lua};
    enlist(redis, {&sale.id, 1});
    const auto reply = redis.call(script, redis.keys().of(sale.id, {Key::sale, Key::stock, Key::holders}),
                                  sale.total, sale.stock, hash_of(sale, beside_hmdp));
    redis.require_replicas(reply);
    return reply.text() == "loaded";
}

/// Redis forgets the pause only at the next look, when the commit is certain.
void save_pause(Stores& stores, Sale sale) {
    if (sale.terms.paused) {
        stores.redis.run("HDEL", stores.redis.keys().of(sale.id, Key::sale), "unsaved_pause");
        return;
    }
    sale.terms.paused = true;
    update_terms(stores.mysql, sale, pause_edit(true).fields);
}

/// Redis goes first: if the commit is lost, the next sweep finds a sale without keys that is due to retire.
void retire(Stores& stores, Sale sale) {
    orders::for_owed_releases(stores.mysql, sale.id, [&](std::span<const orders::Release> page) {
        for (const auto& release : page) orders::settle_releases(stores.mysql, {&release.id, 1});
    });
    remove_from_redis(stores.redis, sale.id);
    sale.retired = true;
    update_sale(stores.mysql, sale);
    log::info("sale_retired", {{"sale", sale.id}});
}

}  // namespace

std::optional<std::string_view> bring_in_step(Stores& stores, SaleId id) {
    std::optional<std::string_view> rebuild;
    stores.transact([&] {
        auto sale = lock_sale(stores.mysql, id);
        if (!sale) return false;
        const auto diagnosis = diagnose(*sale, inspect(stores.redis, id), stores.policy);
        // During a hold MySQL may lack orders, so nothing that was on sale before is opened from it.
        const bool opens =
            diagnosis.remedy == Remedy::rebuild ||
            (diagnosis.remedy == Remedy::load && stores.on_hold && !made_after_loss(stores.mysql, id));
        if (stores.on_hold && (opens || diagnosis.remedy == Remedy::retire)) return false;
        switch (diagnosis.remedy) {
            case Remedy::none:
                break;
            case Remedy::load:
                if (!load(stores.redis, *sale, stores.policy.beside_hmdp))
                    rebuild = "it has orders and no keys";
                sale->generation = 1;
                update_sale(stores.mysql, *sale);
                break;
            case Remedy::rebuild:
                rebuild = diagnosis.reason;
                break;
            case Remedy::finish_restock:
                finish_restock(stores, *sale);
                break;
            case Remedy::configure:
                configure(stores.redis, *sale);
                break;
            case Remedy::save_pause:
                save_pause(stores, *sale);
                break;
            case Remedy::retire:
                retire(stores, *sale);
                break;
        }
        return true;
    });
    return rebuild;
}

void configure(Redis& redis, const Sale& sale, bool forget_unsaved_pause) {
    static const redis::Script script{lua::configure_lua};
    auto fields = hash_of(sale.terms);
    if (forget_unsaved_pause) fields.insert(fields.end(), {"unsaved_pause", "0"});
    redis.call(script, {redis.keys().of(sale.id, Key::sale)}, sale.edit_number, fields);
}

void prune(Stores& stores) {
    const auto age = std::chrono::ceil<std::chrono::seconds>(stores.policy.retain);
    orders::prune_events(stores.mysql, age);
    prune_requests(stores.mysql, age);
}

}  // namespace seckill::sales
