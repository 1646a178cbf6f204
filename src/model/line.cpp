#include "model/line.hpp"

#include <charconv>
#include <iterator>
#include <stdexcept>

#include <fmt/compile.h>

#include "base/crypto.hpp"
#include "base/invalid.hpp"
#include "model/buyer.hpp"

namespace seckill {

void append_packed(std::string& packed, const Entry& entry) {
    const auto out = std::back_inserter(packed);
    fmt::format_to(out, FMT_COMPILE("{}{} {} {} {} {}"), packed.empty() ? "" : " ",
                   static_cast<char>(entry.state), number(entry.buyer),
                   static_cast<std::int64_t>(entry.ticket), entry.quantity, entry.position);
    if (entry.time != 0) fmt::format_to(out, FMT_COMPILE("@{}"), entry.time);
    fmt::format_to(out, FMT_COMPILE(" {} {} {}"), entry.rank, number(entry.order),
                   pack_subject(entry.subject));
}

std::string beginning_of(const Entry& entry) {
    return fmt::format(FMT_COMPILE("{} {} {} "), static_cast<char>(entry.state), number(entry.buyer),
                       static_cast<std::int64_t>(entry.ticket));
}

Entry take_entry(std::string_view& words) {
    const auto state = take_word(words);
    if (state.size() != 1 || std::string_view{"woelx"}.find(state) == std::string_view::npos)
        throw std::runtime_error{"not the state of an entry: " + printable(state)};
    Entry entry{.state = static_cast<EntryState>(state.front())};
    entry.buyer = BuyerId{take_number(words)};
    entry.ticket = Ticket{take_number(words)};
    entry.quantity = static_cast<std::int16_t>(take_number(words));
    auto position = take_word(words);
    if (const auto mark = position.find('@'); mark != std::string_view::npos) {
        auto time = position.substr(mark + 1);
        entry.time = take_number(time);
        position = position.substr(0, mark);
    }
    entry.position = take_number(position);
    entry.rank = static_cast<std::int32_t>(take_number(words));
    entry.order = OrderId{take_number(words)};
    entry.subject = take_subject(words);
    return entry;
}

std::vector<Entry> LinePiece::entries() const {
    std::vector<Entry> found;
    for (std::string_view words = packed; !words.empty();) found.push_back(take_entry(words));
    return found;
}

std::string_view PlacedEntry::state() const {
    switch (entry.state) {
        case EntryState::waiting:
            return place > 0 ? "waiting" : "entered";
        case EntryState::won:
            return "won";
        case EntryState::lost:
            return "lost";
        default:
            return "left";
    }
}

std::string to_string(Ticket ticket) {
    return fmt::format(FMT_COMPILE("{:016x}"), static_cast<std::int64_t>(ticket));
}

Ticket read_ticket(std::string_view text) {
    std::uint64_t bits = 0;
    const auto* const end = std::to_address(text.end());
    if (text.size() != 16 || std::from_chars(std::to_address(text.begin()), end, bits, 16).ptr != end)
        throw Invalid{"ticket", "must be 16 hex digits"};
    return static_cast<Ticket>(bits);
}

Ticket random_ticket() {
    // Drawn many at a time, because each call of the generator costs as much as a purchase's own code.
    thread_local std::string digits;
    if (digits.empty()) digits = random_hex(2048);
    const auto bits = std::stoull(digits.substr(digits.size() - 16), nullptr, 16);
    digits.resize(digits.size() - 16);
    return static_cast<Ticket>(bits >> 1U | 1U);
}

}  // namespace seckill
