#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <variant>

#include <boost/asio/io_context.hpp>

#include "base/task.hpp"
#include "base/time.hpp"

namespace seckill::api {

/// Shares one event loop between **changes**, such as purchases and payments, which never wait here, and
/// **questions**, such as polls and open pages, which do. Questions go in slices, and their kinds take turns.
/// The more changes are under way, the longer the pause between two slices.
class Turns {
public:
    /// An estimate of what a question takes from this machine and the stores. Clock readings would mostly
    /// measure which thread the kernel preferred.
    using Cost = std::chrono::microseconds;
    /// Tells the kinds apart: usually the address of a route.
    using Kind = const void*;

    static constexpr Cost from_memory{20};
    static constexpr Cost from_a_store{80};
    static constexpr Cost of_reading(std::size_t bytes) { return Cost{bytes / 64}; }
    static constexpr Cost of_sending(std::size_t bytes) { return Cost{bytes / 400}; }

    struct Pace {
        Cost slice;
        /// The next slice begins after so many times the cost of this one.
        std::int64_t stretch = 0;
    };

    /// Beside a few changes questions get half of the time, in slices so short that a change hardly waits.
    /// Beside many they get an eighth, in slices that make good batches.
    static constexpr Pace pace_beside(std::int64_t changes) {
        if (changes == 0) return {Cost{2000}, 0};
        const auto stretch = std::min<std::int64_t>(2 + changes / 4, 8);
        return {Cost{25 * stretch * stretch}, stretch};
    }

    /// Counts a change as under way for as long as it lives.
    class Change {
    public:
        explicit Change(Turns& turns) : turns_{turns} {
            turns_.most_changes_ = std::max(turns_.most_changes_, ++turns_.changes_);
        }
        Change(const Change&) = delete;
        ~Change() { --turns_.changes_; }

    private:
        Turns& turns_;
    };

    Turns(boost::asio::io_context& loop, std::size_t most_waiting)
        : loop_{loop}, most_waiting_{most_waiting} {}

    Awaited<std::monostate> take(Kind kind, Cost cost);
    /// Whether a new question should be refused. One that waits holds a connection, and buyers need some.
    [[nodiscard]] bool is_full_for(Kind kind) const;

private:
    struct Waiter {
        Cost cost;
        Awaited<std::monostate>* turn;
    };

    static Tasks::Started serve(Tasks& owner, Turns& self);
    void begin_slice();
    Waiter take_next();

    boost::asio::io_context& loop_;
    std::size_t most_waiting_;
    /// Of each kind that has waiters.
    std::map<Kind, std::deque<Waiter>> queues_;
    std::size_t waiting_ = 0;
    Kind last_kind_ = nullptr;
    bool is_serving_ = false;

    Clock::time_point slice_began_;
    Pace pace_ = pace_beside(0);
    Cost spent_{};
    std::int64_t changes_ = 0;
    /// In this period and the one before. Changes end in batches, so their number at one moment says little.
    std::int64_t most_changes_ = 0;
    std::int64_t most_changes_before_ = 0;
    Clock::time_point period_ends_;
    Tasks tasks_;
};

}  // namespace seckill::api
