#include "sales/upkeep.hpp"

#include <algorithm>
#include <set>

#include "base/log.hpp"
#include "hmdp/beside.hpp"
#include "journal/sale_writes.hpp"
#include "orders/owed.hpp"
#include "sales/actions.hpp"
#include "sales/restock.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

/// Opens locked sales that never were open. False if one already has orders, which takes a rebuild.
bool load(Stores& stores, Transaction& transaction, std::span<const Sale> sales) {
    static const redis::Script script{lua::load_lua};
    auto& redis = stores.redis;
    std::vector<KeyTag> key_tags;
    std::set<std::string> campaigns;
    for (const auto& sale : sales) {
        key_tags.push_back(sale.key_tag());
        if (sale.terms.campaign) campaigns.insert(*sale.terms.campaign);
    }
    enlist(redis, key_tags);
    if (!campaigns.empty()) {
        for (const auto& begun : transaction.column<std::string>(statement(sql::loaded_campaigns, campaigns)))
            campaigns.erase(begun);
    }

    redis::Request request;
    std::vector<SaleId> ids;
    for (const auto& sale : sales) {
        auto keys = redis.keys().up_to(sale.key_tag(), Key::holders);
        if (sale.terms.campaign) keys.push_back(redis.keys().of(sale.key_tag(), Key::campaign));
        const bool begins_campaign = sale.terms.campaign && campaigns.erase(*sale.terms.campaign) == 1;
        request.call(script, keys, sale.total_in_redis(), sale.stock, begins_campaign, redis::ServerHistory{},
                     hash_of(sale, hmdp::sells(sale, stores.policy)));
        ids.push_back(sale.id);
    }
    const auto replies = redis.execute(std::move(request));
    transaction.write(ids, statement(sql::begin_first_generation, ids));
    return std::ranges::all_of(replies, [](const redis::Reply& reply) { return reply.text() == "loaded"; });
}

void save_pause(Stores& stores, Transaction& transaction, Sale sale) {
    pause_in_mysql(transaction, sale);
    const auto actor =
        stores.redis.run("HGET", stores.redis.keys().of(sale.key_tag(), Key::sale), "paused_by");
    record_action(transaction, sale.id, "pause", actor.is_nil() ? std::string{by_system} : actor.text(),
                  {{"paused", {{"from", false}, {"to", true}}}});
    configure(stores.redis, sale);
}

/// Retirement counts from the log's last edit of the end, so one that passed the service by is logged too.
void log_end_set_by_sql(Transaction& transaction, const Sale& sale, const LiveSale& live) {
    if (live.edit_number != sale.edit_number || live.terms.end == sale.terms.end) return;
    auto before = sale.terms;
    before.end = live.terms.end;
    record_action(transaction, sale.id, "edit", by_system,
                  changes_between(&before, &sale.terms, transaction.options().zone));
}

/// Redis goes first: if the commit is lost, the next sweep finds a sale without keys that is due to retire.
void retire(Stores& stores, Transaction& transaction, Sale sale) {
    orders::for_owed_releases(transaction, sale.id, [&](std::span<const orders::Release> page) {
        for (const auto& release : page) orders::forget_releases(transaction, {&release.id, 1});
    });
    remove_from_redis(stores.redis, sale.key_tag());
    if (sale.terms.campaign &&
        !transaction.value(statement(sql::other_sale_of_campaign, sale.terms.campaign, sale.id)))
        stores.redis.run("UNLINK", stores.redis.keys().of(sale.key_tag(), Key::campaign));
    sale.retired = true;
    update_sale(transaction, sale);
    log::info("sale_retired", {{"sale", sale.id}});
}

/// Returns what is left for the keeper.
Finding apply_quick_remedy(Stores& stores, Transaction& transaction, Sale& sale) {
    if (!stores.policy.beside_hmdp) note_rules(transaction, sale);  // Someone may have set one by SQL.
    const auto live = inspect(stores.redis, sale.key_tag());
    const auto finding = compare_sale(stores, sale, live);
    if (finding.remedy != Remedy::none) transaction.journal_what_it_read();

    switch (finding.remedy) {
        case Remedy::load:
            return load(stores, transaction, {&sale, 1})
                       ? Finding{}
                       : Finding{Remedy::rebuild, "it has orders and no keys"};
        case Remedy::stop_selling:
            log::warn("redis_replaced", {{"sale", sale.id}, {"cause", finding.reason}});
            stores.redis.run("HSET", stores.redis.keys().of(sale.key_tag(), Key::sale), "history",
                             stamp_of_replaced_redis);
            return finding;
        case Remedy::finish_restock:
            finish_restock(stores, transaction, sale);
            return {};
        case Remedy::configure:
            log_end_set_by_sql(transaction, sale, live);
            configure(stores.redis, sale);
            return {};
        case Remedy::save_pause:
            save_pause(stores, transaction, sale);
            return {};
        case Remedy::retire:
            retire(stores, transaction, sale);
            return {};
        default:
            return finding;
    }
}

}  // namespace

Finding compare_sale(Stores& stores, const Sale& sale, const LiveSale& live) {
    Circumstances circumstances{.beside_hmdp = stores.policy.beside_hmdp,
                                .retain = stores.policy.retain,
                                .on_hold = stores.mysql.on_hold()};
    // Each of these two costs a query, so MySQL is asked only where the answer matters.
    if (circumstances.on_hold && sale.generation == 0)
        circumstances.is_newer_than_loss = !stores.mysql.value(statement(sql::loss_that_knew_sale, sale.id));
    if (compare(sale, live, circumstances).remedy == Remedy::retire)
        circumstances.end_was_edited = end_was_edited_within(stores.mysql, sale.id, circumstances.retain);
    return compare(sale, live, circumstances);
}

Finding bring_in_step(Stores& stores, SaleId id) {
    Finding left;
    stores.transact([&](Transaction& transaction) {
        auto sale = lock_sale(transaction, id);
        left = sale ? apply_quick_remedy(stores, transaction, *sale) : Finding{};
        return true;
    });
    return left;
}

void load_new_sales(Stores& stores, std::span<const SaleId> ids) {
    stores.transact([&](Transaction& transaction) {
        lock_sales(transaction, {ids.begin(), ids.end()});
        const auto sales = find_sales(transaction, ids);
        const auto in_redis = try_inspect(stores.redis, sales);
        std::vector<Sale> unloaded;
        for (std::size_t at = 0; at < sales.size(); ++at) {
            const auto& live = in_redis[at];
            if (!live) throw std::runtime_error{"Redis does not answer"};
            if (compare_sale(stores, sales[at], *live).remedy == Remedy::load) unloaded.push_back(sales[at]);
        }
        if (unloaded.empty()) return false;
        transaction.journal_what_it_read();
        load(stores, transaction, unloaded);
        return true;
    });
}

void configure_sales(Stores& stores, std::span<const SaleId> ids) {
    stores.transact([&](Transaction& transaction) {
        lock_sales(transaction, {ids.begin(), ids.end()});
        transaction.journal_what_it_read();
        for (const auto& sale : find_sales(transaction, ids)) configure(stores.redis, sale);
        return false;
    });
}

void pause_in_mysql(Transaction& transaction, Sale& sale) {
    sale.terms.paused = true;
    ++sale.edit_number;
    update_terms(transaction, sale, pause_edit(true).fields);
    update_sale(transaction, sale);
}

bool configure(Redis& redis, const Sale& sale, Tightening tightening) {
    static const redis::Script script{lua::configure_lua};
    const auto fields = hash_of_terms(sale);
    const auto keys = redis.keys().up_to(sale.key_tag());
    const auto reply = redis.call(script, keys, sale.id, sale.edit_number, tightening == Tightening::group,
                                  tightening == Tightening::quantity ? sale.terms.max_quantity : 0, fields);
    require_current_redis(redis, reply, sale);
    if (sale.may_have_line()) announce(redis, std::array{sale.key_tag()});
    return reply.text() != "entries_wait";
}

}  // namespace seckill::sales
