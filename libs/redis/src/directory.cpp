#include "directory.hpp"

namespace seckill::redis {
namespace {

constexpr std::chrono::milliseconds directory_tick{200};
/// A master that is frozen or cut off gives no sign of its replacement, so the map is polled.
constexpr std::chrono::milliseconds polling_period{500};

}  // namespace

Directory::Directory(std::shared_ptr<Context> context, std::function<void()> on_news)
    : context_{std::move(context)},
      on_news_{std::move(on_news)},
      ticker_{context_->executor, [this] { tick(); }} {
    Scout::Events events{
        .on_found = [this](SlotMap map) { found(std::move(map)); },
        .on_failed = [this](const Address& address, const std::string& cause) { failed(address, cause); },
    };
    switch (context_->options.topology) {
        case Topology::single:
            map_ = SlotMap{context_->options.addresses.front()};
            state_ = State::ready;
            break;
        case Topology::sentinel:
            scout_ = make_sentinel_scout(context_, std::move(events));
            break;
        case Topology::cluster:
            scout_ = make_cluster_scout(context_, std::move(events));
            break;
    }
}

Directory::State Directory::consult() {
    if (!std::exchange(started_, true) && scout_) {
        search();
        ticked_at_ = Clock::now();
        ticker_.start(directory_tick);
    }
    return state_;
}

void Directory::doubt() {
    if (!scout_ || !started_) return;
    in_doubt_ = true;
    if (!searching_ && Clock::now() - searched_at_ >= directory_tick / 2) search();
}

void Directory::close() {
    started_ = false;
    ticker_.stop();
    if (scout_) scout_->close();
}

void Directory::search() {
    searching_ = true;
    searched_at_ = Clock::now();
    if (state_ == State::failed) state_ = State::searching;
    scout_->search(std::exchange(in_doubt_, false));
}

void Directory::tick() {
    const auto now = Clock::now();
    const bool slept = now - std::exchange(ticked_at_, now) > polling_period;
    ticker_.start(directory_tick);
    if (slept || searching_ || in_doubt_ || now - searched_at_ >= polling_period) search();

    // The loop of a blocking client stands still between calls. After that, commands wait for a fresh
    // map, but for one tick at most.
    if (slept) {
        state_ = State::searching;
    } else if (state_ == State::searching && !map_.empty()) {
        state_ = State::ready;
        on_news_();
    }
}

void Directory::found(SlotMap map) {
    if (!std::exchange(failure_, {}).empty())
        context_->report(failed_at_, true, "the masters are known again");
    map_ = std::move(map);
    searching_ = false;
    state_ = State::ready;
    on_news_();
}

void Directory::failed(const Address& address, const std::string& cause) {
    if (std::exchange(failure_, cause).empty()) {
        failed_at_ = address;
        context_->report(address, false, cause);
    }
    searching_ = false;
    state_ = map_.empty() ? State::failed : State::ready;
    on_news_();
}

}  // namespace seckill::redis
