#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors.hpp"
#include "wire.hpp"

namespace seckill::sim {

/// What a seed does to Redis, beside failing its calls.
enum class Weather : std::uint8_t {
    redis_intact,   ///< It restarts with all its data. No promise has an exception, and no loss may be held.
    small_journal,  ///< The journal overflows, so a restore may end in a hold.
    redis_wiped,
    redis_goes_back,  ///< A person puts an older copy in its place.
    // In these two, Redis loses data and still no promise has an exception, unless a power cut takes MySQL's
    // too.
    unsynced_tail,
    lagging_replica,
};

/// Two processes of the product, their customers and their disasters, on one thread and in virtual time.
///
/// A step is one actor's turn. Before each of its calls to a store, the dice may fail that call, kill the
/// process, or let other actors step first. So steps nest, as threads that are held up in the middle of their
/// work do.
class Simulation final : private Environment {
public:
    Simulation(Servers& servers, std::uint64_t seed);
    ~Simulation() override;

    /// Returns the promise that was broken, if any.
    std::optional<std::string> run(int steps);

    [[nodiscard]] const std::vector<std::string>& trace() const { return trace_; }
    /// How often each kind of thing happened, such as "restore".
    [[nodiscard]] const std::map<std::string, std::int64_t>& tally() const { return world_.tally; }

private:
    struct Process {
        std::string name;
        StoreOptions options;
        std::vector<Actor> actors;
        bool is_dead = false;
        Instant cut_off_from_redis_until;
    };

    /// A step that has begun and not ended.
    struct Frame {
        std::shared_ptr<Process> process;
        bool may_fail = true;
        bool has_missed_redis = false;
        bool must_reach_redis = false;
    };

    /// A dump that is being loaded, and the table that it is at.
    struct Loading {
        Dump dump;
        std::string table;
    };

    // In simulation.cpp.
    [[nodiscard]] Instant now() const override { return world_.servers.now(); }
    [[nodiscard]] Clock::time_point steady_now() const override {
        return Clock::time_point{now().time_since_epoch()};
    }
    void sleep(std::chrono::milliseconds length) override;
    std::string random_hex(std::size_t bytes) override;

    void note(const std::string& line);
    void start_process(std::size_t index);
    void step();
    void step_actor(const std::shared_ptr<Process>& process, Actor& actor, bool may_fail);
    Fate before_call(Store store);
    void look_at_lines();
    void check();
    void come_to_rest();
    std::string what_is_not_at_rest();

    // In disasters.cpp.
    void disaster();
    void kill(Process& process);
    void begin_restore();
    bool mysql_is_being_filled_from_redis();
    bool may_cut_the_power();
    void cut_the_power();
    void load_tables(std::int64_t count);
    void let_tills_look();
    void harm_redis();
    void lose_what_redis_had_not_passed_on();
    bool mysql_has_the_only_copy();
    void describe_redis(redis::ServerFacts& facts) const;
    bool replicate(const std::string& history);
    void attend_to_hold(bool accept);
    Position position_of_mysql();
    Position position_of_journal();
    std::optional<LossState> open_loss();

    World world_;
    Weather weather_;
    std::array<std::shared_ptr<Process>, 2> processes_;
    std::vector<Frame> frames_;
    std::vector<std::string> trace_;

    std::vector<std::pair<std::int64_t, Dump>> dumps_;
    std::optional<Loading> loading_;
    /// A backup, or what its disk or its replica has.
    std::optional<RedisCopy> copy_of_redis_;
    /// The journal's last change in the copy on its disk, if a gateway had opened it by then.
    std::int64_t saved_through_ = 0;
    Instant replica_is_away_since_;
    Instant replica_is_away_until_;
    /// No restore begins before the journal has this change, of which nothing else has a copy.
    std::int64_t single_copy_through_ = 0;
    /// The number of the loss that the books have excused.
    std::int64_t excused_loss_ = 0;
    bool redis_went_back_ = false;
    bool redis_lost_its_tail_ = false;
};

}  // namespace seckill::sim
