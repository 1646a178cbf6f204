#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "model/ids.hpp"
#include "model/terms.hpp"

namespace seckill {

/// What hmdp's `stock` column can hold.
inline constexpr std::int64_t max_total = std::numeric_limits<std::int32_t>::max();

struct Voucher {
    SaleId id{};
    Terms terms;
    std::string currency;
};

/// What names a sale's keys in Redis. The sales of a campaign share a cluster slot, and one record of their
/// holders.
struct KeyTag {
    SaleId sale{};
    /// `hashed_id` of the campaign's name, or 0.
    std::int64_t campaign = 0;

    friend auto operator<=>(const KeyTag&, const KeyTag&) = default;
};

/// `10`, or `10@<campaign>`.
std::string to_string(KeyTag key_tag);
std::optional<KeyTag> parse_key_tag(std::string_view text);

/// What a sale is for. A drill admits only the logins of rehearsals, and a sale of the demo any test login.
/// The numbers are those of selling.lua.
enum class Use : std::uint8_t { real = 0, drill = 1, demo = 2 };

/// Why MySQL asks for a rebuild of a sale. The numbers are those of the column `needs_rebuild`.
enum class RebuildCause : std::uint8_t {
    none,
    late_or_rejected,
    went_back,
    freed_in_campaign,
    erasure,
    erasures
};

/// A sale as MySQL has it.
struct Sale {
    SaleId id{};
    Terms terms;
    /// Units in no live order.
    std::int64_t stock = 0;
    std::int64_t total = 0;
    /// Units that were refunded without restocking, and so have left the total.
    std::int64_t written_off = 0;
    /// Counts edits, so that a late one cannot undo a newer one in Redis.
    std::int64_t edit_number = 0;
    /// When it was last resumed, in milliseconds by Redis's clock.
    std::int64_t resumed_at = 0;
    std::int64_t restock_number = 0;
    /// The total that the latest restock asks for, until Redis has answered.
    std::optional<std::int64_t> target_total;
    /// Counts loads into Redis; 0 before the first.
    std::int64_t generation = 0;
    RebuildCause needs_rebuild = RebuildCause::none;
    /// MySQL went back, and lacks orders or entries until they have been stored from Redis again.
    bool only_in_redis = false;
    bool retired = false;
    /// Beside hmdp, a person set its stock in Redis to 0.
    bool closed_by_hand = false;
    /// False for a sale that hmdp or plain SQL made and we have not touched yet.
    bool adopted = false;
    /// Whether its window is kept as hmdp keeps it: see docs/hmdp.md.
    bool wall_clock = false;
    /// It has, or once had, a rule.
    bool ruled = false;
    /// Its draw has a seed.
    bool drawn = false;
    /// Redis numbers the changes of a line. MySQL has all of them through this one.
    std::int64_t line_changes = 0;
    /// Those beyond a change that has yet to arrive; see `count_line_changes`.
    std::string line_changes_ahead;
    /// The history of a Redis that another has taken over from. If that one still runs, it must sell no more.
    std::string former_history;
    /// How often its sku has been replaced.
    std::int64_t sku_number = 0;
    Use use = Use::real;
    std::string currency;
    /// Under a capacity, the units that all the sales of its campaign have sold or written off.
    std::int64_t taken_in_campaign = 0;

    /// Redis goes on counting written-off units, as taken. So its total stays right while their release is
    /// owed.
    [[nodiscard]] std::int64_t total_in_redis() const { return total + written_off; }
    /// Entries that wait are still served after `waitList` is switched off.
    [[nodiscard]] bool may_have_line() const { return terms.wait_list || line_changes > 0; }
    [[nodiscard]] KeyTag key_tag() const { return {id, terms.campaign ? hashed_id(*terms.campaign) : 0}; }
};

/// A sale as Redis has it, read in one step.
struct LiveSale {
    /// Redis's clock.
    Instant now;
    /// The history of this Redis, and that of the one on which the keys were made. If they differ, Redis has
    /// restarted or failed over since, and the keys may be those of any earlier moment.
    std::string history;
    std::string stamp;
    /// Whether Redis has its terms. Without them, only the counts below mean anything.
    bool known = false;
    std::optional<std::int64_t> stock;
    std::int64_t holders = 0;
    std::int64_t order_ids = 0;
    std::int64_t outbox = 0;
    std::int64_t total = 0;
    /// Only the fields that scripts need.
    Terms terms;
    /// The Java app may have holders here, for whom Redis knows no order id.
    bool beside_hmdp = false;
    std::int64_t edit_number = 0;
    std::int64_t restock_number = 0;
    std::int64_t generation = 0;
    bool ruled = false;
    std::int64_t sku_number = 0;
    Use use = Use::real;
    /// The units that holders have beyond one each, and those that are written off.
    std::int64_t extra_units = 0;
    std::int64_t written_off = 0;
    std::int64_t waiting = 0;
    /// How often its line has changed, and when last.
    std::int64_t line_changes = 0;
    Instant line_changed;
    /// The ranks of its draw are loaded.
    bool drawn = false;
    /// Of its stock, what its campaign has no room for or keeps for its other lines.
    std::int64_t kept_back = 0;
    /// The units that its campaign's record has for it.
    std::optional<std::int64_t> counted_in_campaign;
    /// The stock would satisfy a waiting entry.
    bool line_is_due = false;
    /// When it was paused in Redis, which MySQL may not know yet, or 0.
    std::int64_t paused_at = 0;
    std::int64_t resumed_at = 0;
    /// While a rebuild has it closed: when that rebuild was last heard of.
    std::optional<Instant> closed;
    /// The stock that it may not sell, because it is closed or its campaign's record is incomplete.
    std::optional<std::int64_t> withheld_stock;

    [[nodiscard]] bool has_keys() const { return known && stock && !closed; }
    [[nodiscard]] bool loaded() const { return has_keys() && stamp == history; }
    /// Whether its keys agree with each other, so that they are a whole copy of its wins and entries.
    [[nodiscard]] bool intact() const {
        const auto units = closed || !stock ? withheld_stock : stock;
        return known && units &&
               (beside_hmdp || (holders == order_ids && holders + extra_units + *units == total));
    }
    [[nodiscard]] bool consistent() const { return loaded() && intact(); }
};

/// Notes that the changes of the line from `first` through `last` are stored. They may come twice and in any
/// order.
void count_line_changes(Sale& sale, std::int64_t first, std::int64_t last);

enum class SaleState : std::uint8_t {
    not_started,
    open,
    paused,
    sold_out,
    ended,
    delisted,
    taking_entries,
    drawing,
    called_off
};

inline constexpr std::array<std::string_view, 9> sale_state_names{"not_started",    "open",    "paused",
                                                                  "sold_out",       "ended",   "delisted",
                                                                  "taking_entries", "drawing", "called_off"};

std::string_view name(SaleState state);

/// What buyers see of a sale: Redis's view while it is selling, else MySQL's.
struct Standing {
    Terms terms;
    /// What can be bought now, and the same without regard to a capacity.
    std::int64_t stock = 0;
    std::int64_t own_stock = 0;
    SaleState state = SaleState::open;
    Instant now;
    /// The length of its line, if it has one and Redis said.
    std::optional<std::int64_t> waiting;
};

Standing standing_of(const Sale& sale, const std::optional<LiveSale>& live);

}  // namespace seckill
