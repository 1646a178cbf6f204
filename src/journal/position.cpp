#include "journal/position.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill {

Position read_position(Row& row) {
    Position position;
    row.read(position.database, position.number, position.token, position.step, position.sequence,
             position.line_sequence, position.last_sale);
    return position;
}

std::string pack(const Position& position) {
    const auto& [database, number, token, step, sequence, line_sequence, last_sale] = position;
    return fmt::format("{} {} {} {} {} {} {}", database, number, token, step, sequence, line_sequence,
                       last_sale);
}

std::string pack(const JournalEntry& entry) {
    return pack(entry.position) + '\n' + entry.body;
}

Position unpack_position(std::string_view packed) {
    const auto parts = unpack_numbers(packed);
    return parts.size() == 7 ? Position{parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]}
                             : Position{};
}

JournalEntry unpack_journal_entry(std::string_view packed) {
    const auto end_of_position = packed.find('\n');
    return {unpack_position(packed.substr(0, end_of_position)),
            std::string{packed.substr(end_of_position + 1)}};
}

}  // namespace seckill
