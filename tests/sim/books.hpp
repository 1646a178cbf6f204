#pragma once

#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "line/draw.hpp"
#include "model/campaign.hpp"
#include "model/order.hpp"
#include "model/verdict.hpp"
#include "servers.hpp"

namespace seckill::sim {

/// Not a `std::exception`, so that the product's own handlers let it through.
struct BrokenPromise {
    std::string text;
};

template <typename... Arguments>
void promise(bool is_kept, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    if (!is_kept) throw BrokenPromise{fmt::format(text, std::forward<Arguments>(arguments)...)};
}

/// What the shop has been told of a sale's latest pause or resume.
enum class Pause : std::uint8_t { off, unknown, in_redis, saved };

/// A sale, and what the shop has asked of it.
struct Offer {
    Sale sale;
    /// What its total and its price may be: one value, unless a request got no clear answer.
    std::set<std::int64_t> totals;
    std::set<std::int64_t> prices;
    std::set<std::int64_t> all_prices;
    std::int64_t most_units_asked_for = 0;
    /// `totals` still have these units.
    std::int64_t most_written_off = 0;
    bool may_be_called_off = false;
    bool is_called_off = false;
    Pause pause = Pause::off;
    std::optional<line::Draw> published_draw;
};

/// Everything that buyers and the shop have been told, held against the promises. Each `told_…` checks the
/// new reply against the earlier ones.
class Books {
public:
    explicit Books(Servers& servers) : servers_{servers} {}

    struct Win {
        Claim claim;
        /// Until its buyer has heard of it, it may or may not exist.
        bool was_told = false;
        /// Redis is known to have it, and has lost nothing since.
        bool is_in_redis = false;
        OrderState state = OrderState::queued;
        /// The states that a request without a clear answer may have brought it into.
        std::set<OrderState> asked_for;
        bool was_redeemed = false;

        /// The state of such an order can go back, and `Provider` counts its units instead.
        [[nodiscard]] bool is_handled_in_parts() const {
            return claim.quantity > 1 || number(claim.order) % 3 == 0;
        }
    };

    /// What Redis shows of a campaign. It is empty while one of its sales is not loaded.
    struct HallNow {
        std::optional<std::int64_t> capacity;
        std::int64_t room = 0;
        std::map<SaleId, std::int64_t> stocks;
    };

    /// A campaign that the shop gives terms.
    struct Hall {
        /// One, unless a request got no clear answer.
        std::vector<CampaignTerms> possible_terms{{}};
        HallNow last_look;
        bool was_full = false;
    };

    std::map<SaleId, Offer> offers;
    std::map<std::string, Hall> halls;
    std::set<BuyerId> may_be_erased;
    std::map<OrderId, Win> wins;
    std::vector<std::string> ended_logins;

    /// Redis has decided a win, or may have.
    void decided_win(const Claim& claim, bool is_certain);
    void told_win(OrderId order);
    /// What Redis has just answered a buyer.
    void check_pause(SaleId sale, Outcome outcome) const;
    void told_entry(SaleId sale, const Entry& entry);
    /// `as_of` is what had been told of the order when the question was asked.
    void told_state(OrderId order, OrderState state, OrderState as_of);
    void told_redeemed(OrderId order);
    void told_event(const Event& event);
    void told_line_event(const LineEvent& event);
    void told_draw(SaleId sale, const line::Draw& draw);

    /// After each step.
    void check_lines();
    void check_never_oversold();
    /// When everything has come to rest.
    void check_at_rest();

    /// Redis lost its latest writes, which may take back whatever no buyer has heard of.
    void forget_what_was_never_told();
    /// Redis lost data, and with it the wins and entries that MySQL lacks. Later wins may be rejected.
    void excuse_what_only_redis_had();
    /// The journal had a gap and the operator was told. Of the past, only the wins that Redis holds still
    /// count.
    void excuse_a_gap();
    [[nodiscard]] bool is_strict() const { return !redis_lost_data_ && gaps_ == 0; }
    /// No person has wiped it or put an older copy in its place.
    [[nodiscard]] bool redis_is_whole() const { return !redis_lost_data_; }
    [[nodiscard]] bool waits_in_a_line(BuyerId buyer) const;
    [[nodiscard]] int gaps() const { return gaps_; }

private:
    /// Returns the entries that have just won.
    std::vector<Entry> check_line(const Offer& offer);
    void check_orders(const Offer& offer);

    // In halls.cpp.
    HallNow look_at_hall(const std::string& campaign);
    void check_turn_in_hall(const Claim& win, std::optional<std::int64_t> entered);
    void check_halls_in_mysql();
    void check_halls_at_rest();

    Servers& servers_;
    /// Every entry that Redis has shown.
    std::map<Ticket, std::pair<SaleId, Entry>> entries_;
    /// The latest that buyers have heard of theirs.
    std::map<Ticket, std::pair<SaleId, Entry>> told_entries_;
    std::map<std::int64_t, std::string> events_;
    std::map<std::int64_t, std::string> line_events_;
    std::set<Ticket> ended_in_feed_;
    /// A win that was given up for lost can come back through the queue with the ids of its request, and the
    /// shop still repeats its calls.
    std::map<OrderId, Win> wins_before_loss_;
    bool redis_lost_data_ = false;
    bool redis_lost_its_tail_ = false;
    int gaps_ = 0;
};

}  // namespace seckill::sim
