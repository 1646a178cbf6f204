#include "journal/journal.hpp"

#include <algorithm>
#include <cassert>

#include "base/log.hpp"
#include "journal/entry.hpp"
#include "journal_lua.hpp"

namespace seckill {
namespace {

std::int64_t number_or_zero(const redis::Reply& field) {
    return field.is_nil() ? 0 : field.integer();
}

Position position_in(const redis::Reply& field) {
    return field.is_nil() ? Position{} : unpack_position(field.text());
}

}  // namespace

std::optional<JournalHead> read_journal_head(Redis& redis) {
    redis::Request request;
    request.add("HMGET", journal_head, "mark", "seals", "installation", "pairing", "open_in");
    const auto reply = redis.try_execute(std::move(request)).front();
    if (reply.failed()) return std::nullopt;
    const auto& fields = reply.array();
    return JournalHead{.position = position_in(fields.at(0)),
                       .seals = number_or_zero(fields.at(1)),
                       .identity = number_or_zero(fields.at(2)),
                       .pairing = number_or_zero(fields.at(3)),
                       .history = redis.history_of(reply),
                       .open_in = fields.at(4).is_nil() ? "" : fields.at(4).text()};
}

Appended append_to_journal(Redis& redis, const Stretch& stretch, std::int64_t seals,
                           std::int64_t most_bytes) {
    using enum Appended::Result;
    static const redis::Script script{lua::journal_lua};
    const auto& [after, through, entries, newest_order] = stretch;
    assert(after.number <= through.number);
    std::vector<std::string> members;
    for (const auto& entry : entries) {
        assert(entry.position.number > after.number && entry.position.number <= through.number);
        members.insert(members.end(), {std::to_string(entry.position.number), pack(entry)});
    }
    redis::Request request;
    request.call(script, {journal_head, journal_entries}, most_bytes, seals, pack(after), pack(through),
                 newest_order, members);
    const auto reply = redis.try_execute(std::move(request)).front();
    if (reply.failed()) {
        log::warn("journal_not_written", {{"cause", reply.error().message}});
        return {redis_is_away};
    }
    const auto& word = reply.array().at(0).text();
    // For when the machine fails that has both stores' masters.
    if (word == "done" && !entries.empty()) redis.await_replicas(reply.origin());
    return {word == "done"              ? done
            : word == "head_is_earlier" ? head_is_earlier
                                        : other_history,
            position_in(reply.array().at(1))};
}

void mark_journal_open(Redis& redis, const JournalHead& head) {
    if (head.open_in != head.history) redis.run("HSET", journal_head, "open_in", head.history);
}

void mark_journal_closed(Redis& redis) {
    const auto head = read_journal_head(redis);
    if (head && head->open_in == head->history) redis.run("HDEL", journal_head, "open_in");
}

bool journal_may_lack_its_end(Redis& redis) {
    const auto open_in = redis.run("HGET", journal_head, "open_in");
    return !open_in.is_nil() && open_in.text() != redis.history_of(open_in) &&
           !redis.vouches(open_in.origin());
}

void seal_journal(Redis& redis) {
    static const redis::Script script{lua::seal_lua};
    redis.call(script, {std::string{journal_head}});
}

std::vector<JournalEntry> read_journal(Redis& redis, std::int64_t first, std::int64_t last,
                                       std::int64_t skip) {
    const auto members = redis.run("ZRANGEBYSCORE", journal_entries, first, last, "LIMIT", skip, 200);
    std::vector<JournalEntry> entries;
    for (const auto& member : members.array()) entries.push_back(unpack_journal_entry(member.text()));
    return entries;
}

void rewrite_journal(Redis& redis, const std::function<std::string(const std::string&)>& rewritten) {
    static const redis::Script script{lua::rewrite_lua};
    // What is added from now on is left alone, or a busy journal would never be finished.
    const auto newest = last_entry_through(redis, std::numeric_limits<std::int64_t>::max());
    for (std::int64_t first = 0, skip = 0; newest;) {
        const auto entries = read_journal(redis, first, newest->position.number, skip);
        if (entries.empty()) return;
        for (const auto& entry : entries) {
            skip = entry.position.number == first ? skip + 1 : 1;
            first = entry.position.number;
            const JournalEntry after{entry.position, rewritten(entry.body)};
            if (after.body == entry.body) continue;
            const auto reply = redis.call(script, {std::string{journal_head}, std::string{journal_entries}},
                                          first, pack(entry), pack(after));
            // Somebody else has rewritten it, perhaps for another buyer, so it is read again.
            if (reply.integer() == 0) {
                skip = 0;
                break;
            }
        }
    }
}

std::optional<JournalEntry> last_entry_through(Redis& redis, std::int64_t number) {
    const auto members =
        redis.run("ZRANGE", journal_entries, number, "-inf", "BYSCORE", "REV", "LIMIT", 0, 1).array();
    return members.empty() ? std::nullopt : std::optional{unpack_journal_entry(members.front().text())};
}

OrderId newest_changed_order(Redis& redis) {
    return OrderId{number_or_zero(redis.run("HGET", journal_head, "newest_order"))};
}

JournalReach journal_reach(Redis& redis, Instant now, std::chrono::milliseconds retain) {
    const auto head = redis.run("HMGET", journal_head, "mark", "bytes", "dropped").array();
    JournalReach reach{.bytes = number_or_zero(head.at(1)), .dropped = number_or_zero(head.at(2))};
    const auto oldest = redis.run("ZRANGE", journal_entries, 0, 0).array();
    if (oldest.empty()) {
        if (head.front().is_nil() || position_in(head.front()).step > 0) reach.since = now;
        return reach;
    }
    const auto entry = unpack_journal_entry(oldest.front().text());
    const auto time = read_changes(entry.body).time;
    if (entry.position.step > 1 || time < now - retain) reach.since = std::max(time, now - retain);
    return reach;
}

}  // namespace seckill
