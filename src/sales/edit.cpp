#include "sales/edit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "orders/census.hpp"
#include "sales/actions.hpp"
#include "sales/names.hpp"
#include "sales/upkeep.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_buyers.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

/// Keys under a new id are left from another database, whose buyers are not ours. A removal that timed out
/// could still strike the running sale, so it is sent only if needed, and its failure gives the id up.
void remove_foreign_keys(Stores& stores, KeyTag key_tag) {
    LiveSale live;
    try_and_log("old_keys_not_seen", [&] {
        live = inspect(stores.redis, key_tag);
        live.known = live.known || locate(stores.redis, key_tag.sale).campaign != 0;
    });
    if (live.known || live.stock || live.closed || live.holders + live.order_ids + live.outbox > 0)
        remove_from_redis(stores.redis, key_tag);
}

std::optional<Denial> check_draw_edit(Stores& stores, Transaction& transaction, const Sale& sale,
                                      const Terms& before, const LiveSale& live) {
    if (before.draw_time &&
        (live.now >= *before.draw_time || transaction.value(statement(sql::draw_has_closed, sale.id))))
        return Denial::draw_closed;
    if (sale.terms.draw_time && *sale.terms.draw_time <= live.now)
        throw Invalid{"drawTime", "must be in the future"};
    const bool untouched = live.now < before.begin && live.holders + live.line_changes == 0;
    if (sale.terms.draw_time.has_value() != before.draw_time.has_value() && !untouched)
        throw Invalid{"drawTime", "can be added or removed only before the sale begins"};
    if (sale.terms.draw_time) prepare_draw(stores, transaction, sale.id);
    return std::nullopt;
}

/// The end of a sale ends its line for good, so a wrong year or day must not do that.
void refuse_end_long_past(const Terms& terms, const LiveSale& live) {
    constexpr std::chrono::minutes close_to_now{5};
    if (terms.end < live.now - close_to_now && (live.waiting > 0 || !live.loaded()))
        throw Invalid{
            "endTime",
            "has long passed, and would end the line for good; to end the sale now, give the present time"};
}

/// An entry was held to the rules when it was made. It keeps no groups, so it cannot be held to a new one.
Tightening tightening_of(Stores& stores, const Sale& sale, const Terms& before) {
    const auto& terms = sale.terms;
    const auto now = stores.environment.now();
    const auto tightening = terms.group_at(now) && terms.group_at(now) != before.group_at(now)
                                ? Tightening::group
                            : terms.max_quantity < before.max_quantity ? Tightening::quantity
                                                                       : Tightening::none;
    const bool may_have_line = before.wait_list || sale.line_changes > 0;
    if (tightening != Tightening::none && may_have_line && sale.generation > 0 &&
        !inspect(stores.redis, sale.key_tag()).consistent())
        throw std::runtime_error{"the sale is being rebuilt"};
    return tightening;
}

/// Such a sale can still be delisted, or say in its texts what has happened. A pause is never refused.
bool applies_after_call_off(const Edit& edit) {
    return edit.values.paused || std::ranges::all_of(edit.fields, [](const Field* field) {
               return field->table == Table::voucher;
           });
}

/// For a sale that is about to join.
Terms with_terms_of_campaign(Reader& mysql, Terms terms, std::size_t joining_before) {
    const auto of_campaign = terms.campaign ? find_campaign_terms(mysql, *terms.campaign) : std::nullopt;
    if (!of_campaign || !of_campaign->any()) return terms;
    if (sales_of_campaign(mysql, *terms.campaign).size() + joining_before >= max_sales_under_terms)
        throw Invalid{"campaign", fmt::format("has {} sales, which is the most under a capacity or maxUnits",
                                              max_sales_under_terms)};
    std::tie(terms.capacity, terms.max_units) = std::tie(of_campaign->capacity, of_campaign->max_units);
    return terms;
}

}  // namespace

void prepare_draw(Stores& stores, Transaction& transaction, SaleId id) {
    transaction.write({"seckill_draw", statement("voucher_id = ?", id)},
                      statement(sql::insert_draw, id, stores.environment.random_hex(32)));
}

void check_new_voucher(Stores& stores, const NewVoucher& voucher, std::size_t joining_before) {
    if (!voucher.stock) return;
    check_window(voucher.terms);
    check_rules(with_terms_of_campaign(stores.mysql, voucher.terms, joining_before));
    hmdp::refuse_rules(stores, voucher.terms);
    if (voucher.terms.draw_time && *voucher.terms.draw_time <= stores.environment.now())
        throw Invalid{"drawTime", "must be in the future"};
    refuse_respelt_names(stores.mysql, voucher.terms);
}

SaleId insert_new_voucher(Stores& stores, Transaction& transaction, NewVoucher voucher,
                          std::string_view actor) {
    auto& terms = voucher.terms;
    if (!voucher.stock) return insert_voucher(transaction, terms);
    lock_names(transaction, terms);
    check_new_voucher(stores, voucher);
    terms.type = 1;  // hmdp's page shows the flash-sale button only for this type.
    terms.wait_list = terms.wait_list || terms.draw_time;

    const auto id = insert_voucher(transaction, terms);
    insert_sale(transaction, id, terms, *voucher.stock);
    if (voucher.use != Use::real)
        transaction.write(
            id, statement(sql::mark_rehearsal, voucher.use == Use::drill, voucher.use == Use::demo, id));
    if (terms.draw_time) prepare_draw(stores, transaction, id);
    auto changes = changes_between(nullptr, &terms, transaction.options().zone);
    changes["total"] = {{"to", *voucher.stock}};
    record_action(transaction, id, "create", actor, changes);
    if (terms.campaign) remove_foreign_keys(stores, {id});
    remove_foreign_keys(stores, Sale{id, terms}.key_tag());
    return id;
}

void open_new_sales(Stores& stores, std::span<const SaleId> ids) {
    constexpr std::size_t in_a_transaction = 200;
    try_and_log("sale_not_loaded", [&] {
        for (std::size_t at = 0; at < ids.size(); at += in_a_transaction)
            bring_in_step(stores, ids.subspan(at, std::min(in_a_transaction, ids.size() - at)));
    });
}

Answer<SaleId> create_voucher(Stores& stores, const NewVoucher& voucher, std::string_view actor,
                              const std::optional<RequestKey>& key) {
    const auto created = once(stores, key, [&](Transaction& transaction) -> Answer<std::int64_t> {
        return number(insert_new_voucher(stores, transaction, voucher, actor));
    });
    if (!created) return tl::unexpected{created.error()};
    const SaleId id{*created};
    if (voucher.stock) open_new_sales(stores, {&id, 1});
    return id;
}

Answer<Sale> lock_unretired_sale(Transaction& transaction, SaleId id) {
    const auto sale = lock_sale(transaction, id);
    if (!sale) return deny(Denial::no_such_sale);
    if (sale->retired) return deny(Denial::retired);
    return *sale;
}

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit, std::string_view actor) {
    bool draws_earlier = false;
    auto edited = stores.decide([&](Transaction& transaction) -> Answer<void> {
        auto sale = lock_unretired_sale(transaction, id);
        if (!sale) return tl::unexpected{sale.error()};
        if (sale->terms.called_off && !applies_after_call_off(edit)) return deny(Denial::called_off);
        auto& terms = sale->terms;
        const auto before = terms;
        for (const auto* field : edit.fields) field->copy(edit.values, terms);
        if (!terms.required_group && !edit.values.group_until) terms.group_until.reset();
        if (terms.begin != before.begin || terms.end != before.end) check_window(terms);
        if (terms.end < before.end && (before.wait_list || sale->line_changes > 0))
            refuse_end_long_past(terms, inspect(stores.redis, sale->key_tag()));
        if (terms.draw_time != before.draw_time) {
            if (const auto denial = check_draw_edit(stores, transaction, *sale, before,
                                                    inspect(stores.redis, sale->key_tag())))
                return deny(*denial);
        }
        if (!terms.called_off) check_rules(terms);  // A call-off may have moved the draw out of the window.
        if (terms.sku != before.sku) {
            lock_names(transaction, {.sku = terms.sku});
            refuse_respelt_names(transaction, {.sku = terms.sku}, id);
        }
        if (!sale->ruled && first_rule(terms) != nullptr)
            hmdp::refuse_rules(stores, terms, inspect(stores.redis, sale->key_tag()).beside_hmdp);
        terms.wait_list = terms.wait_list || terms.draw_time;

        std::vector<const Field*> changed;
        for (const auto& field : sale_fields()) {
            if (field.differs(before, terms)) changed.push_back(&field);
        }
        const bool pauses_or_resumes = edit.fields == pause_edit(false).fields;
        update_terms(transaction, *sale, changed);
        keep_past_orders_as_they_are(transaction, *sale, before);
        note_rules(transaction, *sale);
        if (!changed.empty()) {
            record_action(transaction, id,
                          !pauses_or_resumes ? "edit"
                          : terms.paused     ? "pause"
                                             : "resume",
                          actor, changes_between(&before, &terms, transaction.options().zone));
        }
        if (same_in_redis(before, terms) && before.sku == terms.sku && !pauses_or_resumes) return {};

        ++sale->edit_number;
        update_sale(transaction, *sale);
        // Before the commit, so that an edit that was answered with yes has taken effect.
        const auto tightening = tightening_of(stores, *sale, before);
        transaction.journal_what_it_read();
        stores.may_have_changed = true;
        if (before.may_rebuy) load_forfeits(stores, *sale);
        // Only an earlier draw waits for the commit. If that were lost, entries would miss a draw that is
        // still open.
        draws_earlier = terms.draw_time && before.draw_time && *terms.draw_time < *before.draw_time;
        if (draws_earlier) terms.draw_time = before.draw_time;
        if (!configure(stores.redis, *sale, /*forget_unsaved_pause=*/pauses_or_resumes && !terms.paused,
                       tightening))
            return deny(Denial::entries_wait);
        return {};
    });
    if (edited && draws_earlier) bring_in_step(stores, id);
    return edited;
}

void load_forfeits(Stores& stores, const Sale& sale) {
    static const redis::Script script{lua::forfeit_lua};
    if (sale.terms.may_rebuy) return;
    orders::for_orders_of_sale(stores.mysql, sale.id, [&](std::span<const orders::Brief> page) {
        std::vector<BuyerId> buyers;
        for (const auto& order : page) {
            if (was_let_go(order.state)) buyers.push_back(order.buyer);
        }
        if (!buyers.empty())
            stores.redis.call(script, stores.redis.keys().up_to(sale.key_tag()), sale.id,
                              sale.terms.campaign.has_value(), buyers);
    });
}

Answer<void> delete_sale(Stores& stores, SaleId id, std::string_view actor) {
    static const redis::Script script{lua::withdraw_lua};
    std::optional<Sale> sale;
    const auto deleted = stores.decide([&](Transaction& transaction) -> Answer<void> {
        sale = lock_sale(transaction, id);
        if (!sale) return deny(Denial::no_such_sale);
        if (has_had_buyers(transaction, id)) return deny(Denial::has_orders);
        // A Redis that lost its keys cannot tell whether a win is still in the queue.
        if (transaction.on_hold() ||
            (sale->generation > 0 && !sale->retired && !inspect(stores.redis, sale->key_tag()).consistent()))
            throw std::runtime_error{"the sale is being rebuilt"};
        if (stores.redis.call(script, stores.redis.keys().up_to(sale->key_tag())).text() != "withdrawn")
            return deny(Denial::has_orders);
        for (auto& removal : removal_of_sale(id)) transaction.remove(std::move(removal));
        record_action(transaction, id, "delete", actor,
                      changes_between(&sale->terms, nullptr, transaction.options().zone));
        return {};
    });
    if (deleted) try_and_log("keys_not_removed", [&] { remove_from_redis(stores.redis, sale->key_tag()); });
    return deleted;
}

Answer<bool> pause(Stores& stores, SaleId id, std::string_view actor) {
    return pause_in_both_stores(stores, std::array{locate(stores.redis, id)}, actor,
                                [&]() -> Answer<std::vector<SaleId>> { return std::vector{id}; });
}

Answer<bool> pause_in_both_stores(Stores& stores, std::span<const KeyTag> in_redis, std::string_view actor,
                                  const std::function<Answer<std::vector<SaleId>>()>& in_mysql) {
    static const redis::Script script{lua::pause_lua};
    redis::Request request;
    for (const auto sale : in_redis)
        request.call(script, {stores.redis.keys().of(sale, Key::sale)}, actor, redis::ServerHistory{});
    stores.may_have_changed = true;
    const auto replies = stores.redis.execute(std::move(request));
    try {
        const auto ids = in_mysql();
        if (!ids) return tl::unexpected{ids.error()};
        for (const auto id : *ids) {
            const auto saved = edit_sale(stores, id, pause_edit(true), actor);
            if (!saved && ids->size() == 1) return tl::unexpected{saved.error()};
            bring_in_step(stores, id);
        }
        return true;
    } catch (const std::exception& error) {
        const auto is_paused = [](const redis::Reply& reply) { return reply.text() == "paused"; };
        if (replies.empty() || !std::ranges::all_of(replies, is_paused)) throw;
        log::warn("pause_not_saved", {{"sale", in_redis.front().sale}, {"cause", error.what()}});
        announce(stores.redis, in_redis);  // The keeper saves it.
        if (!stores.redis.vouches(replies.back().origin()))
            throw std::runtime_error{"the sale is paused in Redis alone, which could forget that in a crash"};
        return false;
    }
}

}  // namespace seckill::sales
