#include "journal/records.hpp"

#include "journal/installation.hpp"
#include "journal/stores.hpp"
#include "journal_sql.hpp"
#include "store/mysql/schema.hpp"

namespace seckill {
namespace {

metrics::Gauge recovery_hold{
    {"recovery_hold", "1 while a loss of MySQL's is neither restored nor accepted."}};

/// Checks the installation, and throws if the caller may have read times in another zone than it has, or
/// amounts in another currency.
void check_before_transaction(Stores& stores) {
    const auto& zone = stores.mysql.options().zone;
    const Zone before;
    before.change_to(zone);
    const auto& currency = stores.mysql.options().currency;
    const auto unit_before = currency.minor_unit();
    check_installation(stores);
    if (!zone.keeps_time_with(before)) throw std::runtime_error{"the time zone has only just been learnt"};
    if (currency.minor_unit() != unit_before)
        throw std::runtime_error{"the currency has only just been learnt"};
}

Position position_of(const std::optional<JournalHead>& head) {
    return head ? head->position : Position{};
}

}  // namespace

void Records::query(const Sql& sql, const std::function<void(Row)>& visit) {
    read([&] { connection_.query(sql, visit); });
}

void Records::read(const std::function<void()>& work) {
    if (connection_.in_transaction()) return work();
    run(Purpose::read, [&](Transaction&) {
        work();
        return false;
    });
}

void Records::snapshot(const std::function<void()>& work) {
    run(Purpose::snapshot, [&](Transaction&) {
        work();
        return false;
    });
}

void Records::recover(const std::function<bool(Transaction&, const Position&)>& work) {
    run(Purpose::recover,
        [&](Transaction& transaction) { return work(transaction, head_.value().position); });
}

std::optional<LossState> Records::open_loss() {
    read_head(Purpose::read);
    return prove(connection_, position_of(head_), witness_.latest()).loss;
}

void Records::run(Purpose purpose, const Work& work) try {
    read_head(purpose);
    const auto known = stores_.installation.get();
    if (head_ ? !known->paired || head_->identity != known->identity || head_->pairing != known->pairing
              : known->identity == 0)
        check_before_transaction(stores_);

    Proof proof;
    std::optional<Position> latest;
    std::optional<Stretch> committed;
    const auto attempt = [&] {
        proof = prove(connection_, position_of(head_), witness_.latest());
        on_hold_ = proof.loss == LossState::held;
        history_ = proof.history;
        recovery_hold = proof.loss ? 1 : 0;
        if (!allows(purpose, proof)) return false;
        if (proof.whole()) witness_.found_mysql_whole(stores_.environment.steady_now());
        if (history_keepers_ > 0) kept_history_ = proof.history;

        Transaction transaction{*this, proof.latest.database};
        if (work(transaction) && transaction.has_changes()) {
            committed = transaction.commit();
            latest = committed->through;
        } else {
            connection_.end_after(statement(sql::latest_changes, 1), MySql::Ending::roll_back,
                                  [&](Row row) { latest = read_position(row); });
        }
        return true;
    };
    connection_.transact(attempt, purpose == Purpose::snapshot ? MySql::Isolation::snapshot
                                                               : MySql::Isolation::latest_commits);

    if (!latest) refuse(proof);
    if (purpose != Purpose::recover || committed) journal_through(*latest, std::move(committed));
} catch (const MySqlError& error) {
    if (error.outage()) witness_.lost_sight_of_mysql();
    throw;
}

/// A frozen Redis takes long to fail, so a row of readings does not ask it each time.
void Records::read_head(Purpose purpose) {
    const auto& environment = stores_.environment;
    head_.reset();
    if (purpose == Purpose::read && environment.steady_now() < redis_is_away_until_ &&
        witness_.trusts_mysql(environment.steady_now()))
        return;
    head_ = read_journal_head(stores_.redis);
    if (!head_) redis_is_away_until_ = environment.steady_now() + std::chrono::milliseconds{500};
}

bool Records::is_of_this_installation(const Proof& proof) const {
    const auto known = stores_.installation.get();
    const auto& found = proof.installation;
    const auto database = position_of(head_).database;
    return (database == 0 || database == proof.latest.database) && found.identity == known->identity &&
           found.pairing == known->pairing && found.conventions == known->conventions;
}

bool Records::allows(Purpose purpose, const Proof& proof) const {
    if (proof.loss == LossState::restoring || proof.schema != own_schema() || !is_of_this_installation(proof))
        return false;
    if (purpose == Purpose::recover)
        return head_ && proof.loss == LossState::recovering && proof.lost.empty();
    return proof.whole() && (head_ || witness_.trusts_mysql(stores_.environment.steady_now())) &&
           kept_history_.value_or(proof.history) == proof.history && !(on_hold_ && pauses_in_hold_);
}

/// Says why `allows` did not, and records a loss that is news.
void Records::refuse(const Proof& proof) {
    if (!proof.whole()) witness_.lost_sight_of_mysql();
    if (proof.schema > own_schema() && stores_.on_newer_schema) stores_.on_newer_schema();
    if (proof.schema != 0) require_schema(proof.schema);
    if (proof.loss == LossState::restoring) throw WentBack{"MySQL is being restored"};
    if (!is_of_this_installation(proof)) {
        check_installation(stores_);
        throw std::runtime_error{"the database's identity, time zone or currency has just changed"};
    }
    if (proof.loss == LossState::recovering) {
        const auto remembered = witness_.unjournalled();
        if (!proof.lost.empty() || !remembered.empty())
            record_loss(connection_, position_of(head_), witness_.latest(), remembered);
    }
    if (!proof.whole()) throw WentBack{"MySQL went back, and is being brought up to date"};
    if (on_hold_ && pauses_in_hold_) throw OnHold{};
    if (!head_) throw Unproven{"Redis does not answer, and only it can tell whether MySQL is up to date"};
    throw WentBack{"MySQL went back while this work was under way"};
}

/// Usually the journal has all but the transaction's `own` change. If it lacks more, their process is slow or
/// dead, or Redis was away, and they are copied from MySQL.
void Records::journal_through(const Position& latest, std::optional<Stretch> own) {
    using enum Appended::Result;
    constexpr int most_calls = 200;
    auto journalled = position_of(head_);
    if (journalled.database != 0) {
        witness_.saw_journalled(journalled);
        if (!own && !latest.has_news_since(journalled)) return;
    }

    // An empty stretch only asks whether somebody else has done the work meanwhile.
    auto stretch = own ? std::move(*own) : Stretch{.after = latest, .through = latest};
    for (int calls = 0; head_ && calls < most_calls; ++calls) {
        const auto [result, head] =
            append_to_journal(stores_.redis, stretch, head_->seals, stores_.policy.journal_bytes);
        if (result == other_history) throw WentBack{"MySQL went back while this work was under way"};
        if (result == redis_is_away) break;
        if (result == done && stretch.through.number == latest.number) return witness_.saw_journalled(latest);
        journalled = head.number < latest.number ? head : stretch.through;
        stretch = read_stretch(journalled, latest);
    }

    const auto seen = witness_.latest();
    if (!latest.has_news_since(seen)) return;
    const bool follows_on = stretch.through.number == latest.number && stretch.after.step <= seen.step;
    if (!follows_on) stretch = read_stretch(seen, latest);
    stretch.through = latest;
    witness_.keep(std::move(stretch));
}

/// The first page of the changes from `after` to `latest`.
Stretch Records::read_stretch(const Position& after, const Position& latest) {
    constexpr std::size_t page_size = 50;
    Stretch stretch{.after = after, .through = latest};
    connection_.query(statement(sql::entries_between, after.number, latest.number, page_size), [&](Row row) {
        auto& entry = stretch.entries.emplace_back(JournalEntry{read_position(row)});
        row.read(entry.body);
        stretch.newest_order = std::max(stretch.newest_order, newest_order_in(entry.body));
    });
    if (!leads_from(connection_, after, latest))
        throw WentBack{"MySQL went back while this work was under way"};
    if (stretch.entries.size() == page_size) stretch.through = stretch.entries.back().position;
    return stretch;
}

}  // namespace seckill
