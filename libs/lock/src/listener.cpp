#include "listener.hpp"

#include <vector>

#include <boost/asio/post.hpp>

namespace seckill::lock::detail {

Listener::Waiter::Waiter(Listener& listener, const std::string& channel, bool exclusive,
                         std::shared_ptr<Waker> waker)
    : listener_{listener} {
    const std::lock_guard guard{listener.mutex_};
    const auto [entry, is_new] = listener.channels_.try_emplace(channel, Channel{.exclusive = exclusive});
    channel_ = &entry->second;
    if (channel_->subscribed) waker->wake();
    place_ = channel_->wakers.insert(channel_->wakers.end(), std::move(waker));
    if (is_new && !listener.closed_) {
        asio::post(listener.executor_, [&listener, channel] { listener.subscribe(channel); });
    }
}

Listener::Waiter::~Waiter() {
    const std::lock_guard guard{listener_.mutex_};
    auto& wakers = channel_->wakers;
    const bool was_first = place_ == wakers.begin();
    wakers.erase(place_);
    // The next one may have missed a release, and does not know when the new holder's lease ends.
    if (channel_->exclusive && was_first && !wakers.empty()) wakers.front()->wake();
}

Listener::Listener(const asio::any_io_executor& executor, const redis::Options& options)
    : executor_{executor},
      subscriber_{
          executor,
          options,
          {.on_subscribed = [this](std::string_view name) { wake_waiters(name, true); },
           .on_message = [this](std::string_view name, std::string_view) { wake_waiters(name, false); }}},
      sweeper_{executor} {}

void Listener::close() {
    {
        const std::lock_guard guard{mutex_};
        closed_ = true;
    }
    sweeper_.cancel();
    subscriber_.close();
}

void Listener::subscribe(const std::string& name) {
    {
        const std::lock_guard guard{mutex_};
        if (closed_) return;
        channels_.at(name).subscribe_sent = true;
    }
    subscriber_.subscribe(name);
    if (!sweeping_) sweep_later();
}

void Listener::wake_waiters(std::string_view name, bool everyone) {
    const std::lock_guard guard{mutex_};
    const auto entry = channels_.find(name);
    if (entry == channels_.end()) return;
    Channel& channel = entry->second;
    channel.subscribed = true;
    for (const auto& waker : channel.wakers) {
        waker->wake();
        if (channel.exclusive && !everyone) break;
    }
}

void Listener::sweep_later() {
    sweeping_ = true;
    sweeper_.expires_after(std::chrono::seconds{1});
    sweeper_.async_wait([this](boost::system::error_code) {
        std::vector<std::string> idle;
        {
            const std::lock_guard guard{mutex_};
            if (closed_) return;
            for (const auto& [name, channel] : channels_) {
                if (channel.subscribe_sent && channel.wakers.empty()) idle.push_back(name);
            }
            for (const auto& name : idle) channels_.erase(name);
            sweeping_ = !channels_.empty();
        }
        for (const auto& name : idle) subscriber_.unsubscribe(name);
        if (sweeping_) sweep_later();
    });
}

}  // namespace seckill::lock::detail
