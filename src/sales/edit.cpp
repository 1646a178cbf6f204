#include "sales/edit.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/sale_writes.hpp"
#include "orders/census.hpp"
#include "sales/actions.hpp"
#include "sales/create.hpp"
#include "sales/names.hpp"
#include "sales/upkeep.hpp"
#include "sales_lua.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_buyers.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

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
Tightening tightening_of(Stores& stores, const Sale& sale, const Sale& was) {
    const auto& before = was.terms;
    const auto& terms = sale.terms;
    const auto now = stores.environment.now();
    const auto tightening = terms.group_at(now) && terms.group_at(now) != before.group_at(now)
                                ? Tightening::group
                            : terms.max_quantity < before.max_quantity ? Tightening::quantity
                                                                       : Tightening::none;
    if (tightening != Tightening::none && was.may_have_line() && sale.generation > 0 &&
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

/// No earlier than the pauses and resumes before it, even if Redis's clock has gone back.
std::int64_t time_of_resume(const Sale& sale, const LiveSale& live) {
    return std::max<std::int64_t>({live.now.time_since_epoch().count(), live.paused_at, sale.resumed_at});
}

}  // namespace

Answer<Sale> lock_unretired_sale(Transaction& transaction, SaleId id) {
    const auto sale = lock_sale(transaction, id);
    if (!sale) return deny(Denial::no_such_sale);
    if (sale->retired) return deny(Denial::retired);
    return *sale;
}

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit, std::string_view actor,
                       const std::optional<RequestKey>& key) {
    bool draws_earlier = false;
    const auto edited = once(stores, key, [&](Transaction& transaction) -> Answer<std::int64_t> {
        auto sale = lock_unretired_sale(transaction, id);
        if (!sale) return tl::unexpected{sale.error()};
        if (sale->terms.called_off && !applies_after_call_off(edit)) return deny(Denial::called_off);
        auto& terms = sale->terms;
        const auto was = *sale;
        const auto& before = was.terms;
        for (const auto* field : edit.fields) field->copy(edit.values, terms);
        if (!terms.required_group && !edit.values.group_until) terms.group_until.reset();
        if (terms.begin != before.begin || terms.end != before.end) check_window(terms);
        if (terms.end < before.end && was.may_have_line())
            refuse_end_long_past(terms, inspect(stores.redis, sale->key_tag()));
        if (terms.draw_time != before.draw_time) {
            if (const auto denial = check_draw_edit(stores, transaction, *sale, before,
                                                    inspect(stores.redis, sale->key_tag())))
                return deny(*denial);
        }
        if (!terms.called_off) check_rules(terms);  // A call-off may have moved the draw out of the window.
        if (terms.sku != before.sku) {
            const Terms renamed{.sku = terms.sku};
            lock_names(transaction, Names{renamed});
            Spellings{transaction, Names{renamed}, id}.refuse_respelt(renamed);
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
        if (same_in_redis(before, terms) && before.sku == terms.sku && !pauses_or_resumes) return number(id);

        if (pauses_or_resumes && !terms.paused)
            sale->resumed_at = time_of_resume(*sale, inspect(stores.redis, sale->key_tag()));
        ++sale->edit_number;
        update_sale(transaction, *sale);
        // Before the commit, so that an edit that was answered with yes has taken effect.
        const auto tightening = tightening_of(stores, *sale, was);
        transaction.journal_what_it_read();
        stores.may_have_changed = true;
        if (before.may_rebuy) load_forfeits(stores, *sale);
        // Only an earlier draw waits for the commit. If that were lost, entries would miss a draw that is
        // still open.
        draws_earlier = terms.draw_time && before.draw_time && *terms.draw_time < *before.draw_time;
        if (draws_earlier) terms.draw_time = before.draw_time;
        if (!configure(stores.redis, *sale, tightening)) return deny(Denial::entries_wait);
        return number(id);
    });
    if (!edited) return tl::unexpected{edited.error()};
    if (draws_earlier) bring_in_step(stores, id);
    return {};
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
    for (const auto sale : in_redis) request.call(script, {stores.redis.keys().of(sale, Key::sale)}, actor);
    stores.may_have_changed = true;
    const auto replies = stores.redis.execute(std::move(request));
    try {
        const auto ids = in_mysql();
        if (!ids) return tl::unexpected{ids.error()};
        for (const auto id : *ids) {
            const auto saved = edit_sale(stores, id, pause_edit(true), actor);
            if (!saved && ids->size() == 1) return tl::unexpected{saved.error()};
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
