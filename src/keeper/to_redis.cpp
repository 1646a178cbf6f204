#include "keeper/to_redis.hpp"

#include <algorithm>
#include <cassert>

#include "base/log.hpp"
#include "base/pages.hpp"
#include "hmdp/beside.hpp"
#include "hmdp/wins.hpp"
#include "journal/sale_writes.hpp"
#include "keeper_sql.hpp"
#include "line/draw.hpp"
#include "login/bans.hpp"
#include "model/compare.hpp"
#include "orders/census.hpp"
#include "orders/set_aside.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

constexpr std::size_t chunk = 1000;

/// One sale between being filled and being reopened.
class Refilling {
public:
    Refilling(Stores& stores, Refill& refill)
        : stores_{stores},
          closed_{refill.closed},
          lost_data_{refill.before.generation == 0 || refill.before.stamp != refill.before.history} {
        closed_.clear_forfeits();
        // Before the snapshot, so that a win which the Java app stores meanwhile is in one of the two.
        const auto winners = refill.keeps_wins_of_hmdp ? hmdp::unstored_winners(stores_, closed_.key_tag())
                                                       : std::vector<BuyerId>{};
        for (const auto page : pages_of(winners, chunk)) closed_.fill_winners_of_hmdp(page);
        take_next_generation(refill.before);
        stores_.mysql.snapshot([&] {
            sale_ = find_sale(stores_.mysql, closed_.id());
            if (sale_) fill_orders();
        });
        if (sale_ && sale_->ruled) fill_line();
        if (sale_ && sale_->terms.campaign) closed_.count_in_campaign(*sale_);
    }

    /// Under the lock, so that a pause or an edit that came after the snapshot is not undone.
    void reopen() {
        stores_.transact([&](Transaction& transaction) {
            auto latest = lock_sale(transaction, closed_.id());
            if (!sale_ || !latest || latest->retired) {
                remove_from_redis(stores_.redis, closed_.key_tag());
                return false;
            }
            assert(!latest->only_in_redis);
            if (latest->generation != generation_)
                throw Overtaken{"a later rebuild has begun, on another Redis"};
            transaction.journal_what_it_read();
            const auto usual_price = sale_->terms.pay_value;
            std::tie(sale_->terms, sale_->ruled, sale_->edit_number, sale_->sku_number) =
                std::tie(latest->terms, latest->ruled, latest->edit_number, latest->sku_number);
            sale_->resumed_at = latest->resumed_at;
            sale_->generation = generation_;
            if (latest->closed_by_hand) sale_->stock = 0;
            sale_->line_changes = std::max(last_position_, latest->line_changes);
            if (may_lack_entries()) sale_->line_changes += 2 * max_line_length;
            if (std::exchange(latest->line_changes, sale_->line_changes) != sale_->line_changes)
                update_sale(transaction, *latest);
            closed_.reopen(*sale_, usual_price, buyers_beside_hmdp_, entries_of_banned(transaction));
            return true;
        });
        if (!waiting_.empty()) announce(stores_.redis, std::array{closed_.key_tag()});
        log::info("rebuild_finished", {{"sale", closed_.id()},
                                       {"generation", generation_},
                                       {"holders", buyers_beside_hmdp_.value_or(closed_.holders_filled())}});
    }

private:
    /// A ban cannot take them out of a line that is closed, and the hand-over might come before it does.
    std::vector<Ticket> entries_of_banned(Reader& mysql) const {
        if (waiting_.empty()) return {};
        const auto banned = login::banned_buyers_in_lines(mysql);
        std::vector<Ticket> tickets;
        for (const auto& [buyer, ticket] : waiting_) {
            if (std::ranges::binary_search(banned, buyer)) tickets.push_back(ticket);
        }
        return tickets;
    }

    /// Entries that were confirmed before a person wiped Redis, or put an older copy in its place, may still
    /// be in the queue. Newcomers then get positions beyond any that those can have, so that they do not end
    /// up ahead of them.
    [[nodiscard]] bool may_lack_entries() const {
        return lost_data_ && sale_->terms.wait_list && stores_.environment.now() >= sale_->terms.begin &&
               sale_->line_changes < first_late_position / 2;
    }

    /// From here on, a win or an entry of the old generation that Redis did not vouch for is dropped, and
    /// storing any other asks for another rebuild.
    void take_next_generation(const LiveSale& before) {
        stores_.transact([&](Transaction& transaction) {
            auto sale = lock_sale(transaction, closed_.id());
            if (!sale) return false;
            if (has_been_replaced(*sale, before)) throw Overtaken{"another Redis has taken the sale over"};
            if (sale->former_history == before.history) sale->former_history.clear();
            if (!before.stamp.empty() && before.stamp != before.history) sale->former_history = before.stamp;
            const auto maybe_lost = transaction.value(statement(sql::above_lost_generations)).value_or(1);
            generation_ = sale->generation = std::max({sale->generation, before.generation, maybe_lost}) + 1;
            sale->line_changes_ahead.clear();
            sale->needs_rebuild = RebuildCause::none;
            if (sale->closed_by_hand && !closed_.beside_hmdp()) {
                // Without the Java app, a pause is what keeps a sale closed.
                sale->closed_by_hand = false;
                sales::pause_in_mysql(transaction, *sale);
            }
            update_sale(transaction, *sale);
            return true;
        });
    }

    void fill_orders() {
        orders::for_orders_of_sale(stores_.mysql, sale_->id, [&](std::span<const orders::Brief> page) {
            stores_.check_wanted();
            std::vector<Claim> live;
            std::vector<Holder> ended;
            for (const auto& order : page) {
                if (is_live(order.state)) {
                    live.push_back({.buyer = order.buyer,
                                    .order = order.id,
                                    .quantity = order.kept_units,
                                    .price = order.pay_value
                                                 ? std::optional{*order.pay_value / order.quantity}
                                                 : std::nullopt,
                                    .sku_number = order.sku_number,
                                    .ticket = order.ticket,
                                    .subject = order.subject});
                } else {
                    ended.push_back({order.buyer, order.id});
                }
            }
            closed_.fill(live, sale_->terms.pay_value);
            if (closed_.beside_hmdp()) closed_.fill_ended(ended);
        });
        sales::load_forfeits(stores_, *sale_);

        const auto aside = orders::all_set_aside(stores_.mysql, sale_->id);
        for (const auto page : pages_of(aside, chunk)) closed_.fill(page, sale_->terms.pay_value);
        for (const auto& claim : aside) sale_->stock -= claim.quantity;
        if (closed_.beside_hmdp())
            buyers_beside_hmdp_ = hmdp::count_holders(stores_.mysql, sale_->id) + std::ssize(aside);
    }

    void fill_line() {
        // Sorting a long line takes a while, during which this rebuild must not look abandoned.
        line::Record record{stores_, sale_->id};
        closed_.touch();
        if (sale_->drawn) line::give_ranks(stores_, sale_->id, record);
        closed_.touch();
        for (const auto& claim : orders::all_set_aside(stores_.mysql, sale_->id)) {
            if (auto* const entry = record.find(claim.ticket))
                std::tie(entry->state, entry->order) = std::pair{EntryState::won, claim.order};
        }
        const auto entries = record.latest_entries();
        bool by_size = sale_->terms.max_quantity > 1;
        for (const auto* entry : entries) {
            if (entry->state == EntryState::waiting) waiting_.emplace_back(entry->buyer, entry->ticket);
            by_size = by_size || entry->quantity > 1;
            last_position_ = std::max(last_position_, entry->position % first_late_position);
        }
        for (const auto page : pages_of(entries, chunk)) {
            stores_.check_wanted();
            closed_.fill_line(page, by_size, sale_->terms.draw_time && !sale_->drawn);
        }
    }

    Stores& stores_;
    ClosedSale& closed_;
    bool lost_data_;
    std::optional<Sale> sale_;
    std::int64_t generation_ = 0;
    std::int64_t last_position_ = 0;
    std::vector<std::pair<BuyerId, Ticket>> waiting_;
    std::optional<std::int64_t> buyers_beside_hmdp_;
};

/// A retired sale has no keys, but its orders still count in the campaign.
void fill_in_retired_sales(Stores& stores, ClosedSale& any) {
    const auto campaign = find_sale(stores.mysql, any.id()).value_or(Sale{}).terms.campaign;
    for (const auto& sale : sales_of_campaign(stores.mysql, campaign.value_or(""))) {
        if (!sale.retired) continue;
        orders::for_orders_of_sale(stores.mysql, sale.id, [&](std::span<const orders::Brief> page) {
            any.fill_campaign(sale, page);
        });
        any.count_in_campaign(sale);
    }
}

}  // namespace

void refill(Stores& stores, std::span<Refill> scope, CampaignRecord record) {
    auto& first = scope.front().closed;
    std::vector<Refilling> filled;
    filled.reserve(scope.size());
    for (auto& sale : scope) filled.emplace_back(stores, sale);
    if (record == CampaignRecord::kept) first.correct_campaign();
    if (record == CampaignRecord::cleared) {
        fill_in_retired_sales(stores, first);
        first.complete_campaign();
    }
    for (auto& sale : filled) sale.reopen();
}

}  // namespace seckill::keeper
