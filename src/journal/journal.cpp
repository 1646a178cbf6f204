#include "journal/journal.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <random>

#include <fmt/core.h>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/entry.hpp"
#include "journal/installation.hpp"
#include "journal_lua.hpp"
#include "journal_sql.hpp"

namespace seckill {
namespace {

metrics::Counter losses{{"records_went_back_total", "Times that MySQL was found to lack confirmed changes."}};
metrics::Gauge recovery_hold{
    {"recovery_hold", "1 while a loss of MySQL's is neither restored nor accepted."}};

std::string pack(const Mark& mark) {
    return fmt::format("{} {} {} {} {} {} {}", mark.database, mark.number, mark.token, mark.step,
                       mark.sequence, mark.line_sequence, mark.last_sale);
}

Mark unpack_mark(std::string_view packed) {
    const auto parts = unpack_numbers(packed);
    return parts.size() == 7 ? Mark{parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]}
                             : Mark{};
}

/// Never 0, which stands for any.
std::int64_t new_token() {
    thread_local std::mt19937_64 random{std::random_device{}()};
    return static_cast<std::int64_t>(random() >> 1U | 1U);
}

Mark read_mark(Row& row) {
    Mark mark;
    row.read(mark.database, mark.number, mark.token, mark.step, mark.sequence, mark.line_sequence,
             mark.last_sale);
    return mark;
}

/// The latest mark that this process has seen. With `seen`, it remembers that one if it is later.
Mark own_mark(const std::optional<Mark>& seen = {}) {
    static std::mutex mutex;
    static Mark latest;
    const std::scoped_lock lock{mutex};
    if (seen && (seen->database != latest.database ||
                 std::tie(seen->number, seen->sequence) > std::tie(latest.number, latest.sequence)))
        latest = *seen;
    return latest;
}

struct Head {
    Mark mark;
    /// The journal has every entry up to this number.
    std::int64_t complete_through = 0;
    /// Of the installation that Redis belongs to; 0 if it is empty.
    std::int64_t identity = 0;
    std::int64_t pairing = 0;
};

/// Nothing while Redis is away: a payment must not depend on it.
std::optional<Head> read_head(Redis& redis) {
    redis::Request request;
    request.add("HMGET", journal_head, "mark", "complete_through", "installation", "pairing");
    const auto reply = redis.try_execute(std::move(request)).front();
    if (reply.failed()) return std::nullopt;
    const auto& fields = reply.array();
    const auto number_at = [&](std::size_t at) { return fields.at(at).is_nil() ? 0 : fields[at].integer(); };
    return Head{.mark = fields.at(0).is_nil() ? Mark{} : unpack_mark(fields[0].text()),
                .complete_through = number_at(1),
                .identity = number_at(2),
                .pairing = number_at(3)};
}

/// False if Redis did not take it.
bool write_journal(Stores& stores, const Mark& latest, std::span<const JournalEntry> entries,
                   std::int64_t complete_through, OrderId newest_order = {}) {
    static const redis::Script script{lua::journal_lua};
    std::vector<std::string> members;
    for (const auto& [mark, body] : entries)
        members.insert(members.end(), {std::to_string(mark.number), pack(mark) + '\n' + body});
    redis::Request request;
    request.call(script, {journal_head, journal_entries}, stores.policy.journal_bytes, latest.database,
                 latest.number, pack(latest), complete_through, newest_order, members);
    const auto reply = stores.redis.try_execute(std::move(request)).front();
    if (reply.failed()) {
        log::warn("journal_not_written", {{"cause", reply.error().message}});
        journal_is_behind = true;
    } else if (!entries.empty() && !stores.redis.replicated(reply.origin())) {
        log::warn("journal_not_replicated");
    }
    return !reply.failed();
}

/// MySQL's side of the check.
struct Position {
    Mark latest;
    bool being_restored = false;
    std::optional<LossState> unsettled;
    Installation installation;
    /// Those of the remembered marks that MySQL lacks, and that no recorded loss covers.
    std::vector<Mark> lost;
};

Position compare_marks(MySql& mysql, const std::array<Mark, 2>& marks) {
    Position position{.being_restored = true};
    const auto lacks = [](const Mark& mark) {
        return statement(sql::lacks_change, mark.database, mark.number, mark.token, mark.sequence);
    };
    mysql.query(statement(sql::compare_marks, lacks(marks[0]), lacks(marks[1])), [&](Row row) {
        position.latest = read_mark(row);
        row.read(position.being_restored, position.unsettled, position.installation.identity,
                 position.installation.pairing, position.installation.time_zone);
        for (const auto& mark : marks) {
            bool lost = false;
            row.read(lost);
            if (lost) position.lost.push_back(mark);
        }
    });
    return position;
}

/// The counters jump past everything that was lost, so that no number gets a second meaning.
void record_loss(MySql& mysql, const std::array<Mark, 2>& marks) {
    mysql.transact([&] {
        mysql.value(statement(sql::lock_feed));
        const auto position = compare_marks(mysql, marks);
        if (position.being_restored || position.lost.empty()) return false;
        if (position.unsettled != LossState::recovering) {
            mysql.execute(statement(sql::insert_loss));
            losses.add();
            log::warn("records_went_back", {{"kept_change", position.latest.number},
                                            {"lost_change", position.lost.back().number}});
        }
        for (const auto& mark : position.lost) {
            mysql.execute(
                statement(sql::widen_loss, mark.number, mark.step, mark.last_sale, mark.sequence)
                    .then(statement(sql::skip_lost_numbers, mark.number, mark.step, mark.sequence,
                                    mark.line_sequence, mark.last_sale))
                    .then(statement(sql::insert_change, position.latest.database, new_token(), Sql{"NULL"})));
        }
        return true;
    });
}

/// Checks the installation, and throws if the caller may have read times in another zone than it has.
void check_before_transaction(Stores& stores) {
    const auto& zone = stores.mysql.options().zone;
    const Zone before;
    before.change_to(zone);
    check_installation(stores);
    if (!zone.keeps_time_with(before)) throw std::runtime_error{"the time zone has only just been learnt"};
}

/// Runs `work` in a transaction that has found MySQL whole, and of the same installation as Redis.
void transact_if_whole(Stores& stores, const std::optional<Head>& head,
                       const std::function<bool(const Mark&)>& work) {
    auto known = stores.installation.get();
    if (head ? !known->paired || head->identity != known->identity || head->pairing != known->pairing
             : known->identity == 0) {
        check_before_transaction(stores);
        known = stores.installation.get();
    }
    const std::array marks{own_mark(), head.value_or(Head{}).mark};
    Position position;
    const auto as_known = [&] {
        const auto& found = position.installation;
        const bool same_journal = marks[1].database == 0 || marks[1].database == position.latest.database;
        return same_journal && found.identity == known->identity && found.pairing == known->pairing &&
               found.time_zone == known->time_zone;
    };
    const auto whole = [&] {
        return !position.being_restored && position.lost.empty() &&
               position.unsettled != LossState::recovering;
    };
    stores.mysql.transact([&] {
        position = compare_marks(stores.mysql, marks);
        stores.on_hold = position.unsettled.has_value();
        recovery_hold = stores.on_hold || !whole() ? 1 : 0;
        if (!whole() || !as_known()) return false;
        own_mark(position.latest);
        return work(position.latest);
    });
    if (!position.being_restored && !as_known()) {
        check_installation(stores);
        throw std::runtime_error{"the database's identity or time zone has just changed"};
    }
    if (whole()) return;
    if (position.being_restored)
        throw WentBack{
            "MySQL is being restored; if the restore has ended, run `seckill recover --accept-loss`"};
    if (!position.lost.empty()) record_loss(stores.mysql, marks);
    throw WentBack{"MySQL went back, and is being brought up to date"};
}

std::vector<JournalEntry> insert_pieces(MySql& mysql, std::int64_t database) {
    std::vector<JournalEntry> entries;
    for (auto& [body, last_sale] : mysql.changes().pieces) {
        auto& entry = entries.emplace_back(JournalEntry{.body = std::move(body)});
        mysql.query(statement(sql::count_change, true, 0, 0, last_sale)
                        .then(statement(sql::insert_change, database, new_token(), entry.body))
                        .then(statement(sql::latest_change)),
                    [&](Row row) { entry.mark = read_mark(row); });
    }
    return entries;
}

/// Numbers the transaction's events, counts it as a change, and commits.
JournalEntry commit_changes(Stores& stores, std::int64_t database) {
    const auto& changes = stores.mysql.changes();
    JournalEntry entry{.body = changes.need_journal() ? describe_changes(stores.mysql) : ""};
    const auto last_sale = changes.sales.empty() ? SaleId{} : *changes.sales.rbegin();
    auto last = statement(sql::count_change, !entry.body.empty(), count_events(changes.events, Feed::orders),
                          count_events(changes.events, Feed::line), last_sale);
    for (const auto& insertion :
         insert_events(changes.events, {"last_sequence"}, {"line_sequence"}, std::nullopt))
        last.then(insertion);
    last.then(statement(sql::insert_change, database, new_token(),
                        entry.body.empty() ? std::nullopt : std::optional{entry.body}));

    const bool before = std::exchange(stores.may_have_changed, true);
    try {
        stores.mysql.commit_after(last.then(statement(sql::latest_change)),
                                  [&](Row row) { entry.mark = read_mark(row); });
    } catch (const MySqlError& error) {
        if (!error.outage()) stores.may_have_changed = before;
        throw;
    }
    return entry;
}

}  // namespace

void Stores::transact(const std::function<bool()>& work) {
    const auto head = read_head(redis);
    std::vector<JournalEntry> pieces;
    std::optional<JournalEntry> committed;
    transact_if_whole(*this, head, [&](const Mark& latest) {
        if (!work()) return false;
        pieces = insert_pieces(mysql, latest.database);
        if (mysql.changes().need_journal() || !mysql.changes().events.empty())
            committed = commit_changes(*this, latest.database);
        return true;
    });
    if (!committed) return;
    own_mark(committed->mark);
    // A change that was not compared with Redis's mark must not replace it. The keeper does both later.
    if (!head) {
        journal_is_behind = true;
        return;
    }
    for (const auto& piece : pieces) {
        if (!write_journal(*this, committed->mark, {&piece, 1}, 0)) return;
    }
    write_journal(*this, committed->mark, {&*committed, committed->body.empty() ? 0U : 1U}, 0,
                  mysql.changes().newest_order);
}

void Stores::journal_earlier_changes() {
    try_and_log("journal_not_written", [this] { complete_journal(*this); });
}

void Stores::check_wanted() const {
    if (unwanted && unwanted()) throw std::runtime_error{"the work was called off"};
}

void require_whole(Stores& stores) {
    stores.transact([] { return false; });
}

std::optional<std::string> unsettled_loss(MySql& mysql) {
    const auto position = compare_marks(mysql, {});
    if (position.being_restored) return "MySQL is being restored, or only some of its tables were";
    if (!position.unsettled) return std::nullopt;
    return position.unsettled == LossState::held ? "MySQL lost changes that could not all be brought back"
                                                 : "MySQL lost changes, which are being brought back";
}

void end_partial_restore(MySql& mysql) {
    mysql.transact([&] {
        mysql.value(statement(sql::lock_feed));
        const auto position = compare_marks(mysql, {});
        if (!position.being_restored || position.latest.database == 0) return false;
        mysql.execute(statement(sql::delete_changes_from_feed)
                          .then(statement(sql::insert_change, position.latest.database, 0, Sql{"NULL"})));
        return true;
    });
}

void complete_journal(Stores& stores) {
    const auto head = read_head(stores.redis);
    transact_if_whole(stores, head, [&](const Mark& latest) {
        if (!head) return false;
        journal_is_behind = false;
        const auto done = head->mark.database == latest.database ? head->complete_through : 0;
        if (done < latest.number) {
            // A process that is about to write its own entry is not disturbed: the same entry is kept once.
            const auto numbers =
                stores.mysql.column<std::int64_t>(statement(sql::journalled_changes, done, latest.number));
            const auto through = numbers.size() < 1000 ? latest.number : numbers.back();
            std::vector<JournalEntry> entries;
            if (stores.redis.run("ZCOUNT", journal_entries, done + 1, through).integer() !=
                    std::ssize(numbers) ||
                done == 0) {
                stores.mysql.query(statement(sql::select_changes, numbers), [&](Row row) {
                    entries.push_back({read_mark(row)});
                    row.read(entries.back().body);
                });
            }
            write_journal(stores, latest, entries, through);
        }
        if (const auto old = stores.mysql.value(statement(sql::last_old_change, done)))
            stores.mysql.execute(statement(sql::delete_changes, old));
        return true;
    });
}

OrderId newest_changed_order(Redis& redis) {
    const auto id = redis.run("HGET", journal_head, "newest_order");
    return OrderId{id.is_nil() ? 0 : id.integer()};
}

std::vector<JournalEntry> read_journal(Redis& redis, std::int64_t first, std::int64_t last,
                                       std::int64_t skip) {
    const auto members = redis.run("ZRANGEBYSCORE", journal_entries, first, last, "LIMIT", skip, 200);
    std::vector<JournalEntry> entries;
    for (const auto& member : members.array()) {
        const std::string_view text = member.text();
        entries.push_back(
            {unpack_mark(text.substr(0, text.find('\n'))), std::string{text.substr(text.find('\n') + 1)}});
    }
    return entries;
}

}  // namespace seckill
