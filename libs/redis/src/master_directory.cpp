#include "master_directory.hpp"

namespace seckill::redis {
namespace {

constexpr std::chrono::milliseconds directory_tick{200};
/// A master that is frozen or cut off gives no sign of its replacement, so the map is polled.
constexpr std::chrono::milliseconds polling_period{500};

}  // namespace

MasterDirectory::MasterDirectory(std::shared_ptr<Context> context, std::function<void()> on_search_ended)
    : context_{std::move(context)},
      on_search_ended_{std::move(on_search_ended)},
      ticker_{context_->executor, [this] { tick(); }} {
    TopologyLookup::Events events{
        .on_found = [this](SlotMap map) { found(std::move(map)); },
        .on_failed = [this](const Address& address, const std::string& cause) { failed(address, cause); },
    };
    switch (context_->options.topology) {
        case Topology::single:
            map_ = SlotMap{context_->options.addresses.front()};
            state_ = State::ready;
            break;
        case Topology::sentinel:
            lookup_ = make_sentinel_lookup(context_, std::move(events));
            break;
        case Topology::cluster:
            lookup_ = make_cluster_lookup(context_, std::move(events));
            break;
    }
}

MasterDirectory::State MasterDirectory::start_and_check() {
    if (!std::exchange(started_, true) && lookup_) {
        search();
        ticked_at_ = Clock::now();
        ticker_.start(directory_tick);
    }
    return state_;
}

void MasterDirectory::refresh_soon() {
    if (!lookup_ || !started_) return;
    suspect_ = true;
    if (!searching_ && Clock::now() - searched_at_ >= directory_tick / 2) search();
}

void MasterDirectory::close() {
    started_ = false;
    ticker_.stop();
    if (lookup_) lookup_->close();
}

void MasterDirectory::search() {
    searching_ = true;
    searched_at_ = Clock::now();
    if (state_ == State::failed) state_ = State::searching;
    lookup_->search(std::exchange(suspect_, false));
}

void MasterDirectory::tick() {
    const auto now = Clock::now();
    const bool slept = now - std::exchange(ticked_at_, now) > polling_period;
    ticker_.start(directory_tick);
    if (slept || searching_ || suspect_ || now - searched_at_ >= polling_period) search();

    // The loop of a blocking client stands still between calls. After that, commands wait for a fresh
    // map, but for one tick at most.
    if (slept) {
        state_ = State::searching;
    } else if (state_ == State::searching && !map_.empty()) {
        state_ = State::ready;
        on_search_ended_();
    }
}

void MasterDirectory::found(SlotMap map) {
    if (!std::exchange(failure_, {}).empty())
        context_->report(failed_at_, true, "the masters are known again");
    map_ = std::move(map);
    searching_ = false;
    state_ = State::ready;
    on_search_ended_();
}

void MasterDirectory::failed(const Address& address, const std::string& cause) {
    if (std::exchange(failure_, cause).empty()) {
        failed_at_ = address;
        context_->report(address, false, cause);
    }
    searching_ = false;
    state_ = map_.empty() ? State::failed : State::ready;
    on_search_ended_();
}

}  // namespace seckill::redis
