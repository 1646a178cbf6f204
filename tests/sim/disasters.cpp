// What happens to the stores and the processes as a whole.
//
// One thing is left out, because no design could survive it: a change is confirmed while Redis is away, and
// MySQL loses it while every process that remembers it is dead or frozen.
#include <algorithm>

#include "journal/installation.hpp"
#include "keeper/loss_report.hpp"
#include "simulation.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sim {

void Simulation::disaster() {
    auto& dice = world_.dice;
    if (loading_) return load_tables(dice.from(1, 12));
    // The chance for it is rare, so it goes before the others.
    if (may_cut_the_power() && dice.one_in(2)) return cut_the_power();
    const auto kind = dice.from(1, 20);
    if (kind <= 6) {
        const Looking looking{world_};
        // A dump of a database whose two ends disagree passes for a load that broke off: see recovery.md.
        if (world_.servers.mysql().value({"SELECT change_number FROM seckill_0_position"}) !=
            position_of_mysql().number)
            return;
        note("a dump is taken");
        dumps_.emplace_back(position_of_mysql().number, world_.servers.dump());
    } else if (kind <= 8) {
        begin_restore();
    } else if (kind <= 10) {
        kill(*dice.among(processes_));
    } else if (kind <= 13) {
        const auto until = now() + std::chrono::milliseconds{dice.from(500, 4000)};
        const auto spared = dice.from(0, 2);
        for (auto& process : processes_) {
            if (&process - processes_.data() == spared) continue;
            note(fmt::format("{} is cut off from Redis until {}", process->name,
                             (until - Servers::beginning).count()));
            process->cut_off_from_redis_until = until;
        }
    } else if (kind <= 17) {
        harm_redis();
    } else {
        attend_to_hold(/*accept=*/true);
    }
}

void Simulation::kill(Process& process) {
    const Looking looking{world_};
    if (process.is_dead) return;
    if (const auto told = process.options.witness.latest(); told.has_news_since(position_of_journal())) {
        if (loading_ || open_loss()) return;
        single_copy_through_ = std::max(single_copy_through_, told.number);
    }
    note(process.name + " is killed");
    ++world_.tally["kill"];
    process.is_dead = true;
    start_process(&process == processes_.front().get() ? 0 : 1);
}

void Simulation::begin_restore() {
    const auto is_ahead_of_journal = [this](const auto& dump) {
        return dump.first > position_of_journal().number;
    };
    bool is_of_the_present = false;
    {
        const Looking looking{world_};
        if (loading_ || dumps_.empty() || redis_went_back_ || mysql_has_the_only_copy() ||
            position_of_journal().number < single_copy_through_ ||
            std::ranges::any_of(frames_, &Frame::has_missed_redis))
            return;
        const auto [number, dump] = world_.dice.one_in(2) ? dumps_.back() : world_.dice.among(dumps_);
        // Its changes that were never told are given up now, so such a dump is of another history.
        std::erase_if(dumps_, is_ahead_of_journal);
        note(fmt::format("MySQL goes back from change {} to {}", position_of_mysql().number, number));
        is_of_the_present = number == position_of_mysql().number;
        loading_ = {dump, dump.begin()->first};
        world_.servers.hide_table(loading_->table);
    }
    ++world_.tally["restore"];
    for (auto& frame : frames_) frame.must_reach_redis = true;

    // Nothing shows that a dump without any change since is being loaded; see docs/recovery.md.
    const bool is_failover = world_.dice.one_in(3) || is_of_the_present;
    if (is_failover) {
        note("by a failover");
        Wire::break_connections();
    }
    let_tills_look();
    if (is_failover) load_tables(100);
}

/// Meanwhile Redis must lose nothing, since both would lose the same thing.
bool Simulation::mysql_is_being_filled_from_redis() {
    return open_loss() || world_.servers.mysql().value({"SELECT 1 FROM seckill_sale WHERE only_in_redis"});
}

bool Simulation::may_cut_the_power() {
    const Looking looking{world_};
    return !dumps_.empty() && dumps_.front().first < saved_through_ && frames_.empty() && !redis_went_back_ &&
           !mysql_is_being_filled_from_redis();
}

/// Every process dies, Redis comes back from its last snapshot, and MySQL from a dump that is older still.
/// Nothing remembers the changes since the snapshot, so the operator must be told.
void Simulation::cut_the_power() {
    const Looking looking{world_};
    const auto [number, dump] = dumps_.front();
    note(fmt::format("the power is cut, and MySQL goes back from change {} to {}", position_of_mysql().number,
                     number));
    ++world_.tally["power cut"];
    for (std::size_t index = 0; index < processes_.size(); ++index) {
        processes_.at(index)->is_dead = true;
        start_process(index);
    }
    world_.servers.replace_redis(copy_of_redis_.value());
    world_.servers.advance(std::chrono::seconds{1});
    for (const auto& [table, rows] : dump) world_.servers.load_table(dump, table);
    dumps_.clear();
    redis_went_back_ = true;
    world_.books.forget_what_was_never_told();
    world_.books.excuse_what_only_redis_had();
}

void Simulation::load_tables(std::int64_t count) {
    {
        const Looking looking{world_};
        for (; count > 0 && loading_; --count) {
            auto& [dump, table] = *loading_;
            world_.servers.load_table(dump, table);
            if (const auto next = dump.upper_bound(table); next != dump.end()) {
                table = next->first;
            } else {
                loading_.reset();
            }
        }
        if (loading_) world_.servers.hide_table(loading_->table);
        note(loading_ ? "the load has come to " + loading_->table : "the load has ended");
    }
    if (!loading_) let_tills_look();
}

/// Each process looks at MySQL twice a second, so at least once during a restore, and before a recovery
/// begins.
void Simulation::let_tills_look() {
    for (const auto& process : std::array{processes_}) {
        Actor till{"looks at MySQL", Actor::Kind::till, [&] {
                       Stores{process->options}.transact([](Transaction&) { return false; });
                       return std::chrono::milliseconds{};
                   }};
        step_actor(process, till, /*may_fail=*/false);
    }
}

void Simulation::harm_redis() {
    const Looking looking{world_};
    if (weather_ >= Weather::unsynced_tail) return lose_what_redis_had_not_passed_on();
    if (weather_ == Weather::redis_intact && world_.dice.one_in(3)) {
        note("Redis restarts");
        world_.servers.restart_redis();
        world_.servers.advance(std::chrono::seconds{1});
    }
    if (weather_ == Weather::redis_goes_back && (!copy_of_redis_ || world_.dice.one_in(2))) {
        note("Redis is copied");
        copy_of_redis_ = world_.servers.copy_of_redis();
        return;
    }
    if (weather_ != Weather::redis_wiped && weather_ != Weather::redis_goes_back) return;
    // Both stores losing data in the same instant is a hold at best, which the small journal covers.
    if (world_.dice.one_in(2) || open_loss() == LossState::recovering) return;

    note(copy_of_redis_ ? "Redis goes back" : "Redis is wiped");
    ++world_.tally["loss of Redis"];
    single_copy_through_ = position_of_mysql().number;
    redis_went_back_ = copy_of_redis_.has_value();
    world_.servers.replace_redis(copy_of_redis_.value_or(RedisCopy{}));
    world_.servers.advance(std::chrono::seconds{1});  // Redis takes a moment to start.
    world_.books.excuse_what_only_redis_had();
}

void Simulation::lose_what_redis_had_not_passed_on() {
    auto& dice = world_.dice;
    const bool has_replica = weather_ == Weather::lagging_replica;
    if (has_replica && now() >= replica_is_away_until_ && dice.one_in(2)) {
        replica_is_away_since_ = now();
        replica_is_away_until_ = now() + std::chrono::milliseconds{dice.from(1000, 8000)};
        return note(fmt::format("the replica is away until {}",
                                (replica_is_away_until_ - Servers::beginning).count()));
    }
    if (!has_replica && dice.one_in(2)) {
        note("Redis saves");
        copy_of_redis_ = world_.servers.copy_of_redis();
        const auto head = read_journal_head(world_.servers.redis()).value();
        saved_through_ = head.open_in.empty() ? 0 : head.position.number;
        return;
    }
    if (mysql_is_being_filled_from_redis()) return;

    note(has_replica ? "the replica is promoted" : "Redis crashes");
    ++world_.tally[has_replica ? "promotion" : "crash"];
    single_copy_through_ = position_of_mysql().number;
    redis_lost_its_tail_ = true;
    world_.servers.replace_redis(copy_of_redis_.value());
    world_.servers.advance(std::chrono::seconds{1});
    world_.books.forget_what_was_never_told();
}

/// After Redis has lost its tail, that is so until every sale has been rebuilt.
bool Simulation::mysql_has_the_only_copy() {
    const auto is_rebuilt = [this](const Sale& sale) {
        return inspect(world_.servers.redis(), sale.key_tag()).loaded();
    };
    redis_lost_its_tail_ =
        redis_lost_its_tail_ &&
        !std::ranges::all_of(unretired_sales_after(world_.servers.mysql(), SaleId{}, 100), is_rebuilt);
    return redis_lost_its_tail_;
}

void Simulation::describe_redis(redis::ServerFacts& facts) const {
    facts.persistence = weather_ == Weather::unsynced_tail ? redis::Persistence::unsynced
                                                           : redis::Persistence::syncs_every_write;
    if (weather_ != Weather::lagging_replica) return;
    // The master takes a while to notice.
    const bool is_missed =
        now() > replica_is_away_since_ + std::chrono::seconds{2} && now() < replica_is_away_until_;
    facts.replicates = true;
    facts.replicas_connected = facts.replicas_online = facts.replicas_keeping_up = is_missed ? 0 : 1;
}

/// The replica gets nothing until somebody waits for it, so it always lags as far as it may.
bool Simulation::replicate(const std::string& history) {
    if (history != world_.servers.history() || now() < replica_is_away_until_) return false;
    const Looking looking{world_};
    copy_of_redis_ = world_.servers.copy_of_redis();
    return true;
}

void Simulation::attend_to_hold(bool accept) {
    const Looking looking{world_};
    const auto held =
        world_.servers.mysql().value({"SELECT MAX(lost_number) FROM seckill_loss WHERE state = 1"});
    if (!held || open_loss() != LossState::held) return;
    promise(weather_ != Weather::redis_intact, "6: a loss is held although Redis is intact");
    const auto history = world_.servers.mysql().value({"SELECT MAX(lost_number) FROM seckill_loss"}).value();
    if (std::exchange(excused_loss_, history) != history) {
        note("the operator is told of a hold");
        ++world_.tally["hold"];
        world_.books.excuse_a_gap();
        // Otherwise Redis may have lost its copy of the bans too.
        if (weather_ != Weather::small_journal) world_.people.bans.clear();
    }
    if (!accept) return;

    note("the operator accepts the loss");
    Stores stores{processes_.front()->options};
    check_installation(stores);
    keeper::accept_loss(stores, "operator");
}

Position Simulation::position_of_mysql() {
    return prove(world_.servers.mysql(), {}, {}).latest;
}

Position Simulation::position_of_journal() {
    return read_journal_head(world_.servers.redis()).value().position;
}

std::optional<LossState> Simulation::open_loss() {
    auto loss =
        prove(world_.servers.mysql(), position_of_journal(), processes_.front()->options.witness.latest())
            .loss;
    if (loss.value_or(LossState::held) == LossState::held)
        loss = prove(world_.servers.mysql(), {}, processes_.back()->options.witness.latest()).loss;
    return loss;
}

}  // namespace seckill::sim
