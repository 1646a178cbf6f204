#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "books.hpp"
#include "dice.hpp"
#include "model/buyer.hpp"
#include "provider.hpp"

namespace seckill::sim {

/// The buyers, and what the shop has been told of them.
class People {
public:
    People() {
        while (std::ssize(present) < still_buying) present.push_back(newcomer());
    }

    /// Nothing else in the stores looks like their id or subject.
    Buyer newcomer();

    /// Those after the first so many have won once and gone away.
    static constexpr std::int64_t still_buying = 14;
    std::deque<Buyer> present;
    /// A request of theirs is on its way to Redis.
    std::multiset<BuyerId> at_work;
    /// Whether each is banned, unless a request got no clear answer.
    std::map<BuyerId, bool> bans;
    std::optional<Buyer> being_erased;
    std::vector<Buyer> erased;

private:
    std::int64_t arrivals_ = 0;
};

/// Lets one actor at a time make a kind of request, so that the books know the order of those requests.
class Desk {
public:
    /// The desk is taken while the result lives. Empty if somebody else has it.
    [[nodiscard]] std::shared_ptr<Desk> take() {
        if (std::exchange(is_taken_, true)) return nullptr;
        return {this, [](Desk* desk) { desk->is_taken_ = false; }};
    }

private:
    bool is_taken_ = false;
};

/// What the actors have in common.
struct World {
    Servers& servers;
    Dice dice;
    Books books{servers};
    Provider provider{*this};
    People people;
    /// RabbitMQ.
    std::vector<std::string> queue;
    /// The tokens that have not been ended.
    std::deque<std::string> logins;
    /// While it is set, the queue drops, repeats and reorders messages.
    bool is_stormy = true;
    bool is_looking = false;
    Desk merchant;
    Desk support;
    Desk steward;
    /// A paused sale does not trade, so only some seeds have anybody who pauses one.
    bool has_steward = false;
    /// How many steps have begun.
    std::int64_t steps = 0;
    /// How often each kind of thing has happened.
    std::map<std::string, std::int64_t> tally;
    /// Adds a line to the trace.
    std::function<void(const std::string&)> note;
};

/// While this lives, calls to the stores are the simulation's own looks, which neither fail nor are
/// interrupted.
class Looking {
public:
    explicit Looking(World& world) : world_{world}, before_{std::exchange(world.is_looking, true)} {}
    Looking(const Looking&) = delete;
    ~Looking() { world_.is_looking = before_; }

private:
    World& world_;
    bool before_;
};

/// One thread of a process, or somebody who calls it.
struct Actor {
    enum class Kind : std::uint8_t {
        buyer,     ///< Trades, through Redis alone.
        caller,    ///< Trades, through MySQL.
        provider,  ///< Makes the calls that were left, also when the trading has stopped.
        relay,     ///< Works through Redis alone.
        till,
        worker,
    };

    std::string name;
    Kind kind = Kind::worker;
    /// Returns how long until it is due again. It throws what the product does.
    std::function<std::chrono::milliseconds()> step;
    /// How likely it is to be the next of those that are due.
    int weight = 1;
    /// None of its calls fails. An erasure makes so many that it would rarely get through otherwise.
    bool is_spared = false;
    Instant due;
    bool is_stepping = false;
};

/// Buyers and the shop, as they use one process.
std::vector<Actor> customers_of(World& world, const StoreOptions& options);
/// The till, the relay, the writer and each of the keeper's duties.
std::vector<Actor> threads_of(World& world, const StoreOptions& options);

/// Creates one sale or campaign, of a kind that the dice choose.
void create_sale(World& world, Stores& stores);

// In steward.cpp. After the storm it only resumes.
void pause_or_resume(World& world, Stores& stores);

// In support.cpp.
void help_a_buyer(World& world, Stores& stores);
void check_bans(World& world, Stores& stores);
/// Says where one is still named, if anywhere.
std::string trace_of_an_erased_buyer(World& world);

}  // namespace seckill::sim
