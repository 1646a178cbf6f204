#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/ids.hpp"

namespace seckill {

inline constexpr std::int64_t max_line_length = 2'000'000;

/// Positions from here on are in order of arrival. Those below belong to a draw, and become its ranks.
inline constexpr std::int64_t first_late_position = std::int64_t{1} << 32U;

/// As the scripts write it.
enum class EntryState : char { waiting = 'w', won = 'o', left_before_draw = 'e', left = 'l', lost = 'x' };

/// One buyer's place in a line. Redis keeps it, and each change travels to MySQL, as the same words:
/// `state buyer ticket quantity position rank order subject`. A time follows the position:
/// `7@1767225600000000`.
struct Entry {
    BuyerId buyer{};
    Ticket ticket{};
    std::int64_t position = 0;
    /// When it was made, in microseconds of Redis's clock, which orders the lines of a campaign. 0 outside of
    /// one.
    std::int64_t time = 0;
    /// 0 until it has won.
    OrderId order{};
    /// 0 if it was in no draw.
    std::int32_t rank = 0;
    std::int16_t quantity = 1;
    EntryState state = EntryState::waiting;
    std::string subject;

    [[nodiscard]] bool in_draw() const {
        return position < first_late_position && state != EntryState::left_before_draw;
    }
    /// The line is served in ascending order of this. An entry that came too late for the manifest follows
    /// the ranks.
    [[nodiscard]] std::int64_t turn() const {
        return rank > 0 ? rank : first_late_position + position % first_late_position;
    }
};

void append_packed(std::string& packed, const Entry& entry);
/// Its words up to the quantity.
std::string beginning_of(const Entry& entry);
/// Throws std::exception on any other text.
Entry take_entry(std::string_view& words);

/// The entries that one script call changed, on their way to MySQL.
struct LinePiece {
    SaleId sale{};
    std::int64_t generation = 0;
    std::string packed;
    /// The number of its last change, as Redis counts those of the line. It is 0 for a copy, and from
    /// release 0.2.
    std::int64_t last_change = 0;
    /// As in `Claim`.
    bool vouched = true;

    [[nodiscard]] std::vector<Entry> entries() const;
};

/// An entry as it is shown.
struct PlacedEntry {
    Entry entry;
    /// 1 is next. 0 unless it waits in a line that has its order.
    std::int64_t place = 0;

    [[nodiscard]] std::string_view state() const;
};

/// 16 hex digits, so that tickets sort as their numbers do.
std::string to_string(Ticket ticket);
/// Throws `Invalid`.
Ticket read_ticket(std::string_view text);
Ticket random_ticket();

}  // namespace seckill
