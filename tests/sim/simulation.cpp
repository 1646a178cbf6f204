#include "simulation.hpp"

#include <algorithm>
#include <utility>

#include "audit/audit.hpp"
#include "journal/installation.hpp"
#include "orders/census.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sim {
namespace {

using std::chrono::milliseconds;

/// Unwinds the step of a process that has been killed.
struct Killed {};

Weather weather_of(std::uint64_t seed) {
    using enum Weather;
    constexpr std::array weathers{redis_goes_back, redis_intact, unsynced_tail, small_journal,
                                  lagging_replica, redis_wiped,  redis_intact,  lagging_replica,
                                  small_journal,   unsynced_tail};
    return weathers.at(seed % weathers.size());
}

}  // namespace

Simulation::Simulation(Servers& servers, std::uint64_t seed)
    : world_{servers, Dice{seed}}, weather_{weather_of(seed)} {
    servers.reset();
    world_.has_steward = seed / 10 % 3 == 2;  // Ten seeds in a row have every weather.
    world_.note = [this](const std::string& line) { note(line); };
    wire.queued_messages = [this] { return std::ssize(world_.queue); };
    wire.describe_redis = std::bind_front(&Simulation::describe_redis, this);
    wire.replicate = std::bind_front(&Simulation::replicate, this);
    for (std::size_t index = 0; index < processes_.size(); ++index) start_process(index);
}

Simulation::~Simulation() {
    wire.before_call = nullptr;
}

std::optional<std::string> Simulation::run(int steps) try {
    note(std::array{"Redis stays intact", "the journal is small", "Redis may be wiped", "Redis may go back",
                    "Redis does not sync", "Redis has a replica"}
             .at(static_cast<std::size_t>(weather_)));
    Stores stores{processes_.front()->options};
    check_installation(stores);
    while (world_.books.offers.size() < 3) create_sale(world_, stores);

    if (weather_ >= Weather::unsynced_tail) copy_of_redis_ = world_.servers.copy_of_redis();
    wire.before_call = [this](Store store) { return before_call(store); };
    while (world_.steps < steps) step();
    come_to_rest();
    return std::nullopt;
} catch (const BrokenPromise& broken) {
    return broken.text;
} catch (const std::exception& error) {
    return fmt::format("none, but the simulation itself fails: {}", error.what());
}

void Simulation::sleep(milliseconds length) {
    world_.servers.advance(length);
    if (frames_.size() == 1 && !world_.is_looking) step();
}

std::string Simulation::random_hex(std::size_t bytes) {
    std::string digits;
    while (digits.size() < 2 * bytes) digits += fmt::format("{:016x}", world_.dice.bits());
    return digits.substr(0, 2 * bytes);
}

void Simulation::note(const std::string& line) {
    trace_.push_back(
        fmt::format("{:7} {:{}}{}", (now() - Servers::beginning).count(), "", 4 * frames_.size(), line));
}

void Simulation::start_process(std::size_t index) {
    auto process = std::make_shared<Process>(
        Process{.name = index == 0 ? "A" : "B", .options = world_.servers.options()});
    process->options.environment = this;
    if (weather_ == Weather::small_journal) process->options.policy.journal_bytes = 6000;
    if (weather_ == Weather::lagging_replica) process->options.redis.vouching = Vouching{{.replicas = 1}};
    process->actors = threads_of(world_, process->options);
    std::ranges::move(customers_of(world_, process->options), std::back_inserter(process->actors));
    processes_.at(index) = std::move(process);
}

void Simulation::step() {
    auto& dice = world_.dice;
    world_.servers.advance(milliseconds{dice.from(0, world_.is_stormy ? 140 : 250)});
    const bool mysql_is_free = !Wire::a_transaction_is_open();
    if (mysql_is_free && world_.is_stormy && dice.one_in(loading_ ? 2 : 18)) {
        ++world_.steps;
        return disaster();
    }

    std::vector<std::pair<std::shared_ptr<Process>, Actor*>> due;
    for (const auto& process : processes_) {
        for (auto& actor : process->actors) {
            using enum Actor::Kind;
            const bool trades = actor.kind == buyer || actor.kind == caller;
            if (actor.is_stepping || actor.due > now() || (trades && !world_.is_stormy) ||
                (!mysql_is_free && actor.kind != buyer && actor.kind != relay))
                continue;
            // A second keeper works only while the first has lost its lock.
            const bool is_rare =
                actor.name.starts_with("keeper") && process != processes_.front() && !dice.one_in(6);
            if (!is_rare) due.insert(due.end(), actor.weight, {process, &actor});
        }
    }
    if (due.empty()) return;
    const auto [process, actor] = dice.among(due);
    step_actor(process, *actor, world_.is_stormy && !actor->is_spared);
}

void Simulation::step_actor(const std::shared_ptr<Process>& process, Actor& actor, bool may_fail) {
    ++world_.steps;
    note(process->name + " " + actor.name);
    frames_.push_back({process, may_fail});
    actor.is_stepping = true;
    auto pause = milliseconds{200};
    try {
        pause = actor.step();
    } catch (const Killed&) {
        note("dies");
    } catch (const std::exception& error) {
        note(fmt::format("fails: {}", error.what()));
    }
    actor.is_stepping = false;
    actor.due = now() + pause;
    frames_.pop_back();
    check();
}

Fate Simulation::before_call(Store store) {
    if (frames_.empty() || world_.is_looking) return Fate::answered;
    auto& dice = world_.dice;
    const auto depth = frames_.size() - 1;
    const auto process = frames_[depth].process;
    if (frames_[depth].may_fail && depth < 2 && !process->is_dead && dice.one_in(60)) {
        look_at_lines();
        // Now and then a thread stalls for long enough that MySQL goes back and is recovered meanwhile.
        const bool stalls = depth == 0 && dice.one_in(6);
        if (stalls && !Wire::a_transaction_is_open() && dice.one_in(4)) begin_restore();
        for (auto others = stalls ? dice.from(10, 60) : dice.from(1, 4); others > 0; --others) step();
    }

    auto& frame = frames_[depth];
    if (frame.may_fail && dice.one_in(1500)) kill(*process);
    if (process->is_dead) throw Killed{};
    if (store == Store::redis && frame.must_reach_redis) return Fate::answered;
    const bool is_cut_off = store == Store::redis && now() < process->cut_off_from_redis_until;
    if (!is_cut_off && (!frame.may_fail || !dice.one_in(150))) return Fate::answered;

    frame.has_missed_redis = frame.has_missed_redis || store == Store::redis;
    if (is_cut_off) return Fate::fails_before_effect;
    const auto fate = dice.one_in(2) ? Fate::fails_before_effect : Fate::fails_after_effect;
    note(fmt::format("a call to {} fails {} its effect", store == Store::redis ? "Redis" : "MySQL",
                     fate == Fate::fails_before_effect ? "before" : "after"));
    ++world_.tally["failed call"];
    return fate;
}

void Simulation::look_at_lines() {
    const Looking looking{world_};
    world_.books.check_lines();
}

void Simulation::check() {
    look_at_lines();
    const Looking looking{world_};
    if (loading_) return;
    world_.books.check_never_oversold();
    attend_to_hold(/*accept=*/false);
}

/// The faults and the trading stop. Everything must then mend itself, except that a hold needs the operator.
void Simulation::come_to_rest() {
    note("the storm is over");
    world_.is_stormy = false;
    if (loading_) load_tables(100);
    for (const auto& process : processes_) process->cut_off_from_redis_until = {};

    std::string unrest;
    for (int round = 0; round < 40; ++round) {
        for (int steps = 0; steps < 30; ++steps) step();
        attend_to_hold(/*accept=*/true);
        const Looking looking{world_};
        unrest = what_is_not_at_rest();
        if (unrest.empty()) break;
    }
    promise(unrest.empty(), "5: the service does not come to rest: {}", unrest);
    const Looking looking{world_};
    world_.books.check_at_rest();
    auto options = world_.servers.options();
    options.environment = this;
    Stores stores{options};
    check_installation(stores);
    check_bans(world_, stores);
    if (world_.books.gaps() > 0) world_.provider.reconcile(stores);
    world_.provider.check_books(stores);
    for (const auto& [campaign, hall] : world_.books.halls)
        world_.tally["full hall"] += hall.was_full ? 1 : 0;
    for (const auto& [id, win] : world_.books.wins) ++world_.tally[std::string{name(win.state)}];
}

std::string Simulation::what_is_not_at_rest() try {
    if (!world_.queue.empty()) return "the queue is not empty";
    if (world_.provider.has_calls_left()) return "the shop has calls without a clear answer";
    auto options = world_.servers.options();
    options.environment = this;
    Stores stores{options};
    check_installation(stores);
    for (const auto& sale : unretired_sales_after(stores.mysql, SaleId{}, 100)) {
        const auto audit = audit::audit_sale(stores, sale.id).value();
        if (!audit.balanced()) return fmt::format("sale {}: {}", sale.id, audit.differences.front().detail);
        if (sale.terms.paused && !sale.terms.called_off) return fmt::format("sale {} is paused", sale.id);
        const auto live = inspect(stores.redis, sale.key_tag());
        if (!live.loaded() || audit.queued + audit.owed + live.outbox > 0 || sale.target_total ||
            live.line_is_due || (sale.terms.draw_time && !live.drawn))
            return fmt::format("sale {} has work left", sale.id);
        auto states = orders::count_states(stores.mysql, sale.id);
        if (sale.terms.called_off && states[OrderState::unpaid] + states[OrderState::paid] + live.waiting > 0)
            return fmt::format("sale {} is called off, and not wound up", sale.id);
    }
    for (const auto& [buyer, is_banned] : world_.people.bans) {
        if (is_banned && world_.books.is_strict() && world_.books.waits_in_a_line(buyer))
            return fmt::format("buyer {} is banned, and waits in a line", buyer);
    }
    redis_went_back_ = false;
    return trace_of_an_erased_buyer(world_);
} catch (const std::exception& error) {
    return error.what();
}

}  // namespace seckill::sim
