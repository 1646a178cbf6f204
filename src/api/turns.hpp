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

    static constexpr Cost slice{1500};
    static constexpr Cost open_page{20};
    static constexpr Cost poll{80};
    static constexpr Cost of_reading(std::size_t bytes) { return Cost{bytes / 64}; }
    static constexpr Cost of_sending(std::size_t bytes) { return Cost{bytes / 1024}; }

    /// How long a slice of that cost keeps the next one waiting. Questions always get an eighth of the time.
    static constexpr Cost period_of(Cost spent, std::int64_t changes) {
        return changes == 0 ? Cost{} : spent * std::min<std::int64_t>(4 + changes, 32) / 4;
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
    Waiter take_next();

    boost::asio::io_context& loop_;
    std::size_t most_waiting_;
    /// Of each kind that has waiters.
    std::map<Kind, std::deque<Waiter>> queues_;
    std::size_t waiting_ = 0;
    Kind last_kind_ = nullptr;
    bool is_serving_ = false;

    Clock::time_point slice_began_;
    Cost spent_{};
    std::int64_t changes_ = 0;
    /// Lately. Changes end in batches, so their number at one moment says little.
    std::int64_t most_changes_ = 0;
    Tasks tasks_;
};

}  // namespace seckill::api
