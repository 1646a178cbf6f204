#include "audit/line.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "line/draw.hpp"
#include "line/entries.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::audit {
namespace {

bool has_turn(const redis::Reply& score, const Entry& entry) {
    return !score.is_nil() && static_cast<std::int64_t>(std::stod(score.text())) == entry.turn();
}

/// An entry that has won or left since it was read has rightly lost its turn.
bool still_waits(Stores& stores, const Sale& sale, const Entry& entry) {
    std::string words;
    append_packed(words, entry);
    const auto now =
        stores.redis.run("HGET", stores.redis.keys().of(sale.key_tag(), Key::entries), entry.buyer);
    return !now.is_nil() && now.text() == words;
}

/// Whether its buyer has entered again, which MySQL has yet to hear of.
bool was_replaced(Stores& stores, const Sale& sale, const Entry& entry, line::Record& record) {
    const auto now =
        stores.redis.run("HGET", stores.redis.keys().of(sale.key_tag(), Key::entries), entry.buyer);
    if (now.is_nil()) return false;
    std::string_view words = now.text();
    take_word(words);  // Its state.
    take_word(words);  // Its buyer.
    const auto ticket = parse_integer(take_word(words));
    return ticket && record.find(Ticket{*ticket}) == nullptr;
}

}  // namespace

std::vector<Difference> compare_line(Stores& stores, const Sale& sale, const LiveSale& live) {
    line::Record record{stores, sale.id};
    if (live.drawn) line::give_ranks(stores, sale.id, record);
    std::vector<bool> seen(record.entries().size());
    std::vector<Difference> differences;
    std::vector<Difference> not_stored;
    const auto note = [](std::vector<Difference>& list, std::string_view kind, const Entry& entry,
                         std::string_view what) {
        if (list.size() < 10 * Audit::max_listed)
            list.push_back(
                {kind, fmt::format("the entry {} {}", to_string(entry.ticket), what), entry.buyer});
    };

    line::scan_entries(stores, sale.key_tag(), [&](std::span<const Entry> entries) {
        if (entries.empty()) return;
        const auto turns = stores.redis
                               .run("ZMSCORE", stores.redis.keys().of(sale.key_tag(), Key::line),
                                    entries | std::views::transform(&Entry::buyer))
                               .array();
        for (std::size_t at = 0; at < entries.size(); ++at) {
            const auto& entry = entries[at];
            const auto* const known = record.find(entry.ticket);
            const bool has_left = entry.state != EntryState::waiting && entry.state != EntryState::won;
            if (known == nullptr || (has_left && known->state == EntryState::waiting))
                note(not_stored, "entry_not_stored", entry, "is not in MySQL as Redis has it");
            if (known == nullptr) continue;
            seen[known - record.entries().data()] = true;
            if (known->buyer != entry.buyer || known->quantity != entry.quantity ||
                (known->state != EntryState::waiting && entry.state == EntryState::waiting)) {
                note(differences, "wrong_entry", entry, "is not in Redis as MySQL has it");
            } else if (entry.state == EntryState::waiting && (live.drawn || !entry.in_draw()) &&
                       !has_turn(turns[at], *known) && still_waits(stores, sale, entry)) {
                note(differences, "out_of_turn", entry, "has another place in Redis than it should");
            }
        }
    });

    for (std::size_t at = 0; at < seen.size() && differences.size() < 10 * Audit::max_listed; ++at) {
        const auto& entry = record.entries()[at];
        if (seen[at] || entry.state != EntryState::waiting) continue;
        if (!was_replaced(stores, sale, entry, record))
            note(differences, "missing_entry", entry, "waits, but Redis lacks it");
    }

    // What MySQL lacks may be on its way, unless it has counted every change, or none came for long.
    const auto after = inspect(stores.redis, sale.key_tag());
    const bool all_counted =
        sale.line_changes == live.line_changes && after.line_changes == live.line_changes;
    if (all_counted || live.now - after.line_changed > stores.policy.overdue)
        differences.insert(differences.end(), not_stored.begin(), not_stored.end());
    return differences;
}

}  // namespace seckill::audit
