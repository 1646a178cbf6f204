#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "store/mysql/row.hpp"

namespace seckill {

/// Where MySQL stood after one change. Redis and each process remember the latest that they know, and MySQL
/// has gone back if it lacks one of those.
struct Position {
    /// Tells this database from another that once used the same Redis.
    std::int64_t database = 0;
    std::int64_t number = 0;
    /// Random, because after MySQL went back the same number could be reached again.
    std::int64_t token = 0;
    /// How many changes so far have an entry in the journal.
    std::int64_t step = 0;
    /// The last event of each feed.
    std::int64_t sequence = 0;
    std::int64_t line_sequence = 0;
    std::int64_t last_sale = 0;

    /// False if only changes that nobody is told of, such as the keeper's beat, lie between the two.
    [[nodiscard]] bool has_news_since(const Position& earlier) const {
        return step > earlier.step || sequence > earlier.sequence || line_sequence > earlier.line_sequence;
    }
};

/// One change, with the rows that it wrote; see entry.hpp.
struct JournalEntry {
    Position position;
    std::string body;
};

/// From seven columns, in the order of the members.
Position read_position(Row& row);

/// As Redis keeps them.
std::string pack(const Position& position);
std::string pack(const JournalEntry& entry);
Position unpack_position(std::string_view packed);
JournalEntry unpack_journal_entry(std::string_view packed);

}  // namespace seckill
