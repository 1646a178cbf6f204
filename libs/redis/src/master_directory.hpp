#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "backoff.hpp"
#include "context.hpp"
#include "refusal.hpp"
#include "slot_map.hpp"
#include "timer.hpp"
#include "topology_lookup.hpp"

namespace seckill::redis {

/// Knows the masters, in any topology, and keeps that knowledge fresh from its first use on.
class MasterDirectory {
public:
    enum class State : std::uint8_t {
        searching,  ///< Wait for `on_search_ended`.
        ready,
        failed,  ///< No master was ever found; see `failure`. The search will be repeated.
    };

    /// `on_search_ended` is called whenever a search ends, never from inside a call.
    MasterDirectory(std::shared_ptr<Context> context, std::function<void()> on_search_ended);

    /// The first call starts the first search.
    State start_and_check();
    [[nodiscard]] const SlotMap& map() const { return map_; }
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// For when something suggests that the map is out of date. Cheap to call often.
    void refresh_soon();
    void learn(const Redirect& moved) { map_.assign(moved.slot, moved.address); }
    void close();

private:
    void search();
    void tick();
    void found(SlotMap map);
    void failed(const Address& address, const std::string& cause);

    std::shared_ptr<Context> context_;
    std::function<void()> on_search_ended_;
    std::unique_ptr<TopologyLookup> lookup_;  ///< None for a single server.
    Timer ticker_;

    State state_ = State::searching;
    SlotMap map_;
    std::string failure_;
    Address failed_at_;
    bool started_ = false;
    bool searching_ = false;
    bool suspect_ = false;
    Clock::time_point searched_at_;
    Clock::time_point ticked_at_;
};

}  // namespace seckill::redis
