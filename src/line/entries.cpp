#include "line/entries.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "line/draw.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::line {
namespace {

/// Straight from Redis, so that it is quick however long the line is.
Page waiting_entries(Redis& redis, const Sale& sale, std::int64_t after, std::size_t limit) {
    const auto key_tag = sale.key_tag();
    const auto line = redis.keys().of(key_tag, Key::line);
    const auto members =
        redis.run("ZRANGEBYSCORE", line, after + 1, "+inf", "WITHSCORES", "LIMIT", 0, limit).array();
    if (members.empty()) return {};
    std::vector<std::string_view> buyers;
    for (std::size_t at = 0; at < members.size(); at += 2) buyers.emplace_back(members[at].text());
    auto place_in_line = redis.run("ZCOUNT", line, "-inf", after).integer();
    const auto reply = redis.run("HMGET", redis.keys().of(key_tag, Key::entries), buyers);
    const auto& records = reply.array();
    const bool vouched = redis.vouches(reply.origin());

    Page page;
    for (std::size_t at = 0; at < records.size(); ++at) {
        const auto turn = static_cast<std::int64_t>(std::stod(members[2 * at + 1].text()));
        if (records.size() == limit) page.next = turn;
        if (records[at].is_nil()) continue;
        std::string_view words = records[at].text();
        auto entry = take_entry(words);
        if (turn < first_late_position) entry.rank = static_cast<std::int32_t>(turn);
        const bool is_safe = vouched || entry.position % first_late_position <= sale.line_changes;
        if (entry.state == EntryState::waiting && is_safe)
            page.entries.push_back({std::move(entry), ++place_in_line});
    }
    return page;
}

}  // namespace

void scan_entries(Stores& stores, KeyTag key_tag, const std::function<void(std::span<const Entry>)>& visit) {
    scan_key(stores.redis, "HSCAN", stores.redis.keys().of(key_tag, Key::entries), [&](const auto& pairs) {
        stores.check_wanted();
        std::vector<Entry> entries;
        for (std::size_t at = 1; at < pairs.size(); at += 2) {
            try {
                std::string_view words = pairs[at].text();
                entries.push_back(take_entry(words));
            } catch (const std::exception& error) {
                log::warn("entry_unreadable", {{"sale", key_tag.sale}, {"cause", error.what()}});
            }
        }
        visit(entries);
    });
}

bool store_missing_entries(Stores& stores, const Sale& sale, Record& record, bool only_of_draw,
                           const std::function<void()>& after_chunk) {
    std::int64_t missing = 0;
    scan_entries(stores, sale.key_tag(), [&](std::span<const Entry> entries) {
        LinePiece piece{.sale = sale.id, .generation = sale.generation, .vouched = false};
        for (const auto& entry : entries) {
            if (only_of_draw && entry.position >= first_late_position) continue;
            const auto* const known = record.find(entry.ticket);
            if (known != nullptr &&
                (known->state != EntryState::waiting || entry.state == EntryState::waiting))
                continue;
            // After MySQL went back, the feed may have told of the entry's end already, and its order may be
            // gone.
            if (sale.only_in_redis) {
                append_packed(piece.packed, entry);
                continue;
            }
            if (known == nullptr) {
                auto joined = entry;
                std::tie(joined.state, joined.order) = std::pair{EntryState::waiting, OrderId{}};
                append_packed(piece.packed, joined);
            }
            // A win is recorded by its order.
            if (entry.state != EntryState::waiting && entry.state != EntryState::won)
                append_packed(piece.packed, entry);
        }
        if (!piece.packed.empty()) store_pieces(stores, {&piece, 1}, orders::Arrival::copied);
        missing += std::ssize(piece.entries());
        if (after_chunk) after_chunk();
    });
    if (missing > 0) log::warn("overdue_entries_stored", {{"sale", sale.id}, {"changes", missing}});
    return missing > 0;
}

Page list_entries(Stores& stores, const Sale& sale, std::optional<std::string_view> state, std::int64_t after,
                  std::size_t limit) {
    if (!state) {
        const auto live = inspect(stores.redis, sale.key_tag());
        if (live.loaded() && (!sale.terms.draw_time || live.drawn))
            return waiting_entries(stores.redis, sale, after, limit);
    }

    Record record{stores, sale.id};
    if (sale.drawn) give_ranks(stores, sale.id, record);
    std::ranges::sort(record.entries(), {}, &Entry::turn);
    const bool has_order = !sale.terms.draw_time || sale.drawn;
    Page page;
    std::int64_t waiting = 0;
    for (auto& entry : record.entries()) {
        const bool waits = entry.state == EntryState::waiting;
        PlacedEntry placed{std::move(entry), waits && has_order ? ++waiting : 0};
        if (placed.entry.turn() <= after || (state ? state != "all" && state != placed.state() : !waits))
            continue;
        page.entries.push_back(std::move(placed));
        if (page.entries.size() < limit) continue;
        page.next = page.entries.back().entry.turn();
        break;
    }
    return page;
}

}  // namespace seckill::line
