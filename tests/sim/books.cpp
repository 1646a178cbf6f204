#include "books.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "model/erased.hpp"
#include "orders/rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sim {
namespace {

bool can_follow(const Books::Win& win, OrderState earlier, OrderState later) {
    using enum OrderState;
    if (earlier == later || earlier == queued) return true;
    if (earlier == unpaid) return later != queued && later != rejected;
    if (!is_live(earlier)) return false;
    if (later == paid) return win.is_handled_in_parts();
    if (later != redeemed && later != refunding && later != refunded) return false;
    return win.is_handled_in_parts() || earlier == paid || (earlier == refunding && later == refunded);
}

void require_one_meaning(std::map<std::int64_t, std::string>& feed, std::int64_t sequence,
                         const std::string& meaning) {
    const auto& first = feed.try_emplace(sequence, meaning).first->second;
    promise(first == meaning, "6: event {} was \"{}\" and is now \"{}\"", sequence, first, meaning);
}

}  // namespace

void Books::decided_win(const Claim& claim, bool is_certain) {
    const auto [known, is_new] =
        wins.try_emplace(claim.order, Win{.claim = claim, .is_in_redis = is_certain});
    promise(is_new, "2: the order id {} was given twice", claim.order);
    if (!is_certain || !is_strict()) return;
    promise(!offers.at(claim.sale).is_called_off, "8: order {} was won in a sale that is called off",
            claim.order);
    promise(offers.at(claim.sale).prices.contains(claim.price.value()),
            "2: order {} was won at the old price {}", claim.order, *claim.price);
    for (const auto& [ticket, waiting] : entries_) {
        const auto& [sale, entry] = waiting;
        promise(sale != claim.sale || entry.state != EntryState::waiting || entry.buyer == claim.buyer ||
                    entry.quantity > claim.quantity,
                "7: order {} jumped the entry of buyer {}", claim.order, entry.buyer);
    }
    check_turn_in_hall(claim, std::nullopt);
}

void Books::told_win(OrderId order) {
    if (const auto known = wins.find(order); known != wins.end()) known->second.was_told = true;
}

void Books::told_entry(SaleId sale, const Entry& entry) {
    entries_.try_emplace(entry.ticket, sale, entry);
    auto& told = told_entries_.try_emplace(entry.ticket, sale, entry).first->second.second;
    if (told.state == EntryState::waiting) told = entry;
    if (entry.state == EntryState::won) told_win(entry.order);
}

void Books::told_state(OrderId order, OrderState state, OrderState as_of) {
    const auto known = wins.find(order);
    if (known == wins.end()) return;
    auto& win = known->second;
    promise(can_follow(win, as_of, state), "6: order {} was {}, and is shown as {}", order, name(as_of),
            name(state));
    promise(state != OrderState::rejected || redis_lost_data_ || (redis_lost_its_tail_ && !win.was_told),
            "2: order {} was rejected", order);
    const bool follows_call_off = offers.at(win.claim.sale).may_be_called_off &&
                                  (state == OrderState::cancelled || state == OrderState::refunding);
    promise(state <= OrderState::unpaid || follows_call_off || state == OrderState::expired ||
                state == OrderState::rejected || win.asked_for.contains(state),
            "3: order {} is {}, which nobody asked for", order, name(state));
    promise(can_follow(win, win.state, state) || can_follow(win, state, win.state),
            "6: order {} was both {} and {}", order, name(win.state), name(state));
    if (can_follow(win, win.state, state)) win.state = state;
    win.was_told = win.was_told || state != OrderState::rejected;
}

void Books::told_redeemed(OrderId order) {
    if (const auto known = wins.find(order); known != wins.end())
        promise(!std::exchange(known->second.was_redeemed, true), "6: order {} was redeemed twice", order);
}

void Books::told_event(const Event& event) {
    require_one_meaning(events_, event.sequence,
                        fmt::format("{} {} {} {} {}", event.order.order, name(event.state), name(event.cause),
                                    event.units.value_or(0), event.amount.value_or(0)));
    if (gaps_ == 0) told_state(event.order.order, event.state, OrderState::queued);
}

void Books::told_line_event(const LineEvent& event) {
    const auto& entry = event.entry;
    const bool is_new = !line_events_.contains(event.sequence);
    require_one_meaning(line_events_, event.sequence,
                        fmt::format("{} {}", to_string(entry.ticket), static_cast<char>(entry.state)));
    if (!is_new || event.sequence != line_events_.rbegin()->first) return;
    if (entry.state != EntryState::waiting) ended_in_feed_.insert(entry.ticket);
    promise(entry.state != EntryState::waiting || !ended_in_feed_.contains(entry.ticket) || !is_strict(),
            "the line's feed tells that buyer {} entered after it told of that entry's end", entry.buyer);
}

void Books::told_draw(SaleId sale, const line::Draw& draw) {
    auto& published = offers.at(sale).published_draw;
    const auto stays = [](const auto& before, const auto& after) { return !before || before == after; };
    promise(!published ||
                (published->secret == draw.secret && stays(published->manifest_hash, draw.manifest_hash) &&
                 stays(published->closed, draw.closed) && stays(published->seed, draw.seed)),
            "5: the published draw of sale {} has changed", sale);
    published = draw;
}

void Books::check_lines() {
    std::vector<Entry> winners;
    for (const auto& [id, offer] : offers) {
        if (offer.sale.terms.wait_list) std::ranges::move(check_line(offer), std::back_inserter(winners));
    }
    for (const auto& entry : winners) {
        if (is_strict()) check_turn_in_hall(wins.at(entry.order).claim, entry.time);
    }
    for (auto& [campaign, hall] : halls) {
        hall.last_look = look_at_hall(campaign);
        hall.was_full = hall.was_full || (hall.last_look.capacity && hall.last_look.room == 0);
    }
}

bool Books::waits_in_a_line(BuyerId buyer) const {
    return std::ranges::any_of(entries_ | std::views::values | std::views::values, [&](const Entry& entry) {
        return entry.buyer == buyer && entry.state == EntryState::waiting;
    });
}

/// A hand-over has no reply, so its wins are taken from what a buyer who looked would see.
std::vector<Entry> Books::check_line(const Offer& offer) {
    auto& redis = servers_.redis();
    const auto sale = offer.sale.id;
    // Nobody sees the keys of another history.
    if (redis_lost_its_tail_ && !inspect(redis, offer.sale.key_tag()).loaded()) return {};
    std::vector<Entry> winners;
    std::map<BuyerId, Entry> latest;
    const auto records = redis.run("HVALS", redis.keys().of(offer.sale.key_tag(), Key::entries));
    const auto flag = redis.run("HGET", redis.keys().of(offer.sale.key_tag(), Key::sale), "called_off");
    const bool is_called_off = !flag.is_nil() && flag.text() == "1";
    for (const auto& record : records.array()) {
        std::string_view words = record.text();
        auto entry = take_entry(words);
        // That is how it is shown, until the keeper has written it down.
        if (is_called_off && entry.state == EntryState::waiting) entry.state = EntryState::lost;
        latest[entry.buyer] = entry;
    }

    for (const auto& [buyer, entry] : latest) {
        auto& known = entries_.try_emplace(entry.ticket, sale, entry).first->second.second;
        const bool has_just_won = entry.state == EntryState::won && !wins.contains(entry.order) &&
                                  (known.state == EntryState::waiting || is_strict());
        promise(!is_strict() || known.state == EntryState::waiting ||
                    (known.state == entry.state && known.order == entry.order),
                "7: the entry of buyer {} in sale {} had ended, and is back", buyer, sale);
        known = entry;
        if (!has_just_won) continue;
        const auto& before_loss = wins_before_loss_[entry.order];
        // A buyer who was waiting may have bought another quantity than the entry asks for.
        const bool was_known = before_loss.claim.order == entry.order;
        wins[entry.order] = {.claim = {.sale = sale,
                                       .buyer = buyer,
                                       .order = entry.order,
                                       .quantity = was_known ? before_loss.claim.quantity : entry.quantity,
                                       .subject = entry.subject,
                                       .request = before_loss.claim.request},
                             .is_in_redis = true};
        wins[entry.order].asked_for = before_loss.asked_for;
        winners.push_back(entry);
        for (const auto& [other, ahead] : latest) {
            promise(!is_strict() || offer.sale.terms.draw_time || ahead.state != EntryState::waiting ||
                        ahead.position > entry.position || ahead.quantity > entry.quantity,
                    "7: buyer {} was served before buyer {}", buyer, other);
        }
    }
    for (auto& [ticket, known] : entries_) {
        auto& [of_sale, entry] = known;
        if (of_sale != sale || entry.state != EntryState::waiting) continue;
        const auto found = latest.find(entry.buyer);
        if (found != latest.end() && found->second.ticket == ticket) continue;
        const bool has_entered_again =
            redis_lost_its_tail_ && found != latest.end() && found->second.position > entry.position;
        promise(!is_strict() || has_entered_again, "2: the entry of buyer {} in sale {} is gone", entry.buyer,
                sale);
        entry.state = EntryState::lost;
    }
    return winners;
}

void Books::check_never_oversold() {
    check_halls_in_mysql();
    servers_.mysql().query(
        {"SELECT voucher_id, total, (SELECT COALESCE(SUM(quantity - refunded_quantity), 0) FROM "
         "tb_voucher_order o "
         "WHERE o.voucher_id = x.voucher_id AND status NOT IN (4, 6)) FROM seckill_sale x"},
        [this](Row row) {
            SaleId sale{};
            std::int64_t total = 0;
            std::int64_t units = 0;
            row.read(sale, total, units);
            promise(units <= total, "1: sale {} has {} live units of {}", sale, units, total);
            const auto offer = offers.find(sale);
            promise(offer == offers.end() || total <= offer->second.most_units_asked_for,
                    "1: nobody asked for the total {} of sale {}", total, sale);
        });
}

void Books::check_orders(const Offer& offer) {
    const auto rows = orders::find_stored(servers_.mysql(), {.sale = offer.sale.id, .limit = 10'000});
    for (const auto& row : rows) {
        const auto known = wins.find(row.id);
        promise(known != wins.end() || !is_strict(), "3: order {} has a row, and nobody won it", row.id);
        if (known == wins.end()) continue;
        const auto& claim = known->second.claim;
        told_state(row.id, row.state, known->second.state);
        if (row.state == OrderState::rejected) continue;
        const auto price = row.pay_value.value() / row.quantity;
        // Redis knows only the units that an order has kept.
        const bool lost_a_refund = gaps_ > 0 && row.quantity < claim.quantity &&
                                   known->second.asked_for.contains(OrderState::refunded);
        const bool was_erased = is_erased(row.buyer, row.subject) && may_be_erased.contains(claim.buyer);
        promise(
            (row.buyer == claim.buyer || was_erased) && (row.quantity == claim.quantity || lost_a_refund) &&
                (claim.price ? price == claim.price : offer.all_prices.contains(price)),
            "2: order {} is stored for buyer {} with {} units at {}, and was won by {} with {} at {}", row.id,
            row.buyer, row.quantity, price, claim.buyer, claim.quantity, claim.price.value_or(-1));
        // An order that was stored from Redis's second copy has no ids.
        promise(row.buy_request.empty() || (row.buy_request == claim.request && !was_erased),
                "2: order {} has the ids {}", row.id, row.buy_request.packed);
    }
    for (const auto& [id, win] : wins) {
        promise(win.claim.sale != offer.sale.id || !(win.was_told || win.is_in_redis) ||
                    std::ranges::count(rows, id, &Order::id) == 1,
                "2: order {} was won, and has no row", id);
    }
}

void Books::check_at_rest() {
    check_lines();
    check_halls_at_rest();
    for (const auto& [id, offer] : offers) {
        const auto sale = find_sale(servers_.mysql(), id);
        promise(sale || gaps_ > 0, "6: sale {} is gone", id);
        if (!sale) continue;
        promise(gaps_ > 0 || (offer.totals.contains(sale->total + sale->written_off) &&
                              offer.prices.contains(sale->terms.pay_value)),
                "6: sale {} has lost a restock or an edit: it has {} units at {}, and not {} at {}", id,
                sale->total + sale->written_off, sale->terms.pay_value, offer.totals, offer.prices);
        promise(gaps_ > 0 || sale->terms.called_off || !offer.is_called_off, "6: sale {} is on again", id);
        const auto live = inspect(servers_.redis(), sale->key_tag());
        promise(live.stock == sale->total - count_live(servers_.mysql(), *sale) && !live.line_is_due,
                "4: sale {} has units that are neither in an order nor on sale", id);
        check_orders(offer);
    }
}

void Books::forget_what_was_never_told() {
    redis_lost_its_tail_ = true;
    entries_ = told_entries_;
    for (auto& [id, win] : wins) win.is_in_redis = false;
}

void Books::check_pause(SaleId sale, Outcome outcome) const {
    const auto pause = offers.at(sale).pause;
    promise(outcome != Outcome::won || pause < Pause::in_redis, "6: sale {} is paused, and sells", sale);
    promise(outcome != Outcome::paused || pause != Pause::off, "6: sale {} was resumed, and is paused", sale);
}

void Books::excuse_what_only_redis_had() {
    redis_lost_data_ = true;
    for (auto& [id, offer] : offers) {
        if (offer.pause == Pause::in_redis) offer.pause = Pause::unknown;
    }
    for (const auto& [id, win] : wins) wins_before_loss_[id] = win;
    std::erase_if(wins, [this](const auto& win) {
        return orders::find_stored(servers_.mysql(), {.id = win.first}).empty();
    });
}

void Books::excuse_a_gap() {
    ++gaps_;
    for (const auto& [id, win] : wins) wins_before_loss_[id] = win;
    for (auto& [id, offer] : offers) {
        offer.published_draw.reset();
        // Both stores may have lost the shop's last word.
        if (redis_lost_data_) offer.pause = Pause::unknown;
    }
    std::erase_if(wins, [this](const auto& each) {
        const auto& claim = each.second.claim;
        const auto held = holdings(servers_.redis(), offers.at(claim.sale).sale.key_tag(), {&claim.buyer, 1});
        return held.front().order != each.first || redis_lost_data_ ||
               !find_sale(servers_.mysql(), claim.sale);
    });
    for (auto& [id, win] : wins) std::tie(win.state, win.was_redeemed) = std::pair{OrderState::queued, false};
}

}  // namespace seckill::sim
