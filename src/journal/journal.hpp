#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "journal/position.hpp"
#include "model/ids.hpp"
#include "store/redis/connection.hpp"

// Redis's second copy of MySQL's changes. It grows only at its head, and only by changes that follow on that
// head, so it has no gap but that of its oldest entries, which it drops past a bound.
namespace seckill {

struct JournalHead {
    /// All 0 in a Redis that is empty.
    Position position;
    /// How often `seal_journal` has been called.
    std::int64_t seals = 0;
    /// Of the installation that Redis belongs to.
    std::int64_t identity = 0;
    std::int64_t pairing = 0;
    /// That of the Redis which answered, and the one that `mark_journal_open` wrote.
    std::string history;
    std::string open_in;
};

/// Nothing while Redis is away.
std::optional<JournalHead> read_journal_head(Redis& redis);

/// The changes after one position, through another.
struct Stretch {
    Position after;
    Position through;
    /// Those of the changes that have one.
    std::vector<JournalEntry> entries;
    /// The highest id among the orders that they change.
    OrderId newest_order{};
};

struct Appended {
    enum class Result : std::uint8_t {
        done,
        head_is_earlier,  ///< Nothing was written, because the stretch does not begin at the head.
        other_history,    ///< MySQL has gone back since these changes were read, so they must not be told.
        redis_is_away,
    };

    Result result = Result::redis_is_away;
    Position head;
};

/// `seals` is what the head said before the changes were read from MySQL. Safe to repeat.
Appended append_to_journal(Redis& redis, const Stretch& stretch, std::int64_t seals, std::int64_t most_bytes);

/// A journal that has lost its end looks whole. So while a gateway takes changes, the head is marked as open,
/// with the history of its Redis. Only who knows that the journal is whole may mark it.
void mark_journal_open(Redis& redis, const JournalHead& head);
/// Removes the mark, unless it is of another history.
void mark_journal_closed(Redis& redis);
/// Whether Redis has restarted or failed over while the journal was open, and cannot vouch for its last
/// writes.
bool journal_may_lack_its_end(Redis& redis);

/// A recovery calls this first. No transaction that began before it can add to the journal afterwards.
void seal_journal(Redis& redis);

/// A page of the entries with numbers from `first` to `last`, in the order of their numbers.
std::vector<JournalEntry> read_journal(Redis& redis, std::int64_t first, std::int64_t last,
                                       std::int64_t skip);

/// Gives each entry the body that `rewritten` makes of its present one.
void rewrite_journal(Redis& redis, const std::function<std::string(const std::string&)>& rewritten);

/// The newest entry whose number is at most that.
std::optional<JournalEntry> last_entry_through(Redis& redis, std::int64_t number);

/// No order with a higher id has been paid, cancelled or otherwise changed.
OrderId newest_changed_order(Redis& redis);

struct JournalReach {
    /// A backup from this time on can be brought up to date. Nothing if any backup can.
    std::optional<Instant> since;
    std::int64_t bytes = 0;
    /// How many entries it has dropped to stay within its bound.
    std::int64_t dropped = 0;
};

/// It reaches back no further than `retain`, because a sale that is retired takes with it the second copy of
/// the orders that never changed.
JournalReach journal_reach(Redis& redis, Instant now, std::chrono::milliseconds retain);

}  // namespace seckill
