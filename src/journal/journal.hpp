#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"

// How a MySQL that went back is noticed, and the journal in Redis from which keeper/recovery.hpp mends it.
namespace seckill {

/// Where MySQL stood after one change. Each process and Redis remember the latest.
struct Mark {
    /// Tells this database from another that once used the same Redis.
    std::int64_t database = 0;
    std::int64_t number = 0;
    std::int64_t token = 0;
    /// How many changes so far have a journal entry.
    std::int64_t step = 0;
    std::int64_t sequence = 0;
    std::int64_t line_sequence = 0;
    std::int64_t last_sale = 0;
};

struct JournalEntry {
    Mark mark;
    /// See journal_entry.hpp.
    std::string body;
};

/// The column `state` of `seckill_loss`.
enum class LossState : std::uint8_t { recovering, held, restored, accepted };

/// MySQL lacks changes that it once confirmed, or is being restored. Nothing may be written or concluded from
/// it.
class WentBack : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The check of `Stores::transact` alone. It records a loss that it finds, and throws `WentBack`.
void require_whole(Stores& stores);

/// What is wrong, if a loss is recorded and neither restored nor accepted.
std::optional<std::string> unsettled_loss(MySql& mysql);

/// Takes a restore that has stopped half way as finished, so that the journal can be replayed over it.
void end_partial_restore(MySql& mysql);

/// Set while this process knows of a change that Redis may not. Until then only this process could notice its
/// loss.
inline std::atomic<bool> journal_is_behind{false};

/// Gives Redis the entries that it missed while it was away, and drops old ones from MySQL.
void complete_journal(Stores& stores);

/// No order with a higher id has been paid, cancelled or otherwise changed.
OrderId newest_changed_order(Redis& redis);

/// A page of the entries with numbers from `first` to `last`, in the order of their numbers.
std::vector<JournalEntry> read_journal(Redis& redis, std::int64_t first, std::int64_t last,
                                       std::int64_t skip);

}  // namespace seckill
