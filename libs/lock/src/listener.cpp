#include "listener.hpp"

#include <charconv>
#include <vector>

#include <boost/asio/post.hpp>

namespace seckill::lock::detail {

Listener::Waiter::Waiter(Listener& listener, const std::string& channel, Interest interest,
                         std::shared_ptr<Waker> waker, EventNumber tried_at)
    : listener_{listener} {
    const std::lock_guard guard{listener.mutex_};
    const auto [entry, is_new] = listener.channels_.try_emplace(channel);
    channel_ = &entry->second;
    if (channel_->last_event > tried_at) waker->wake();
    place_ = channel_->waiters.insert(channel_->waiters.end(), {std::move(waker), interest});
    if (is_new && !listener.closed_) {
        asio::post(listener.executor_, [&listener, channel] { listener.subscribe(channel); });
    }
}

Listener::Waiter::~Waiter() {
    const std::lock_guard guard{listener_.mutex_};
    auto& waiters = channel_->waiters;
    const bool was_first = place_ == waiters.begin();
    const Entry left = std::move(*place_);
    waiters.erase(place_);
    // The next one may have missed a release, and does not know when the new holder's lease ends.
    if (left.interest.exclusive && was_first && !waiters.empty()) waiters.front().waker->wake();
    if (left.offered) listener_.offer(*channel_, left.interest.permits);
}

void Listener::Waiter::accept_offer() {
    const std::lock_guard guard{listener_.mutex_};
    place_->offered = false;
}

Listener::Listener(const asio::any_io_executor& executor, const redis::Options& options)
    : executor_{executor},
      subscriber_{executor,
                  options,
                  {.on_subscribed = std::bind_front(&Listener::subscribed, this),
                   .on_message = std::bind_front(&Listener::received, this)}},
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

void Listener::subscribed(std::string_view name) {
    const std::lock_guard guard{mutex_};
    const auto entry = channels_.find(name);
    if (entry == channels_.end()) return;
    entry->second.last_event = ++events_;
    for (const Entry& waiter : entry->second.waiters) waiter.waker->wake();
}

void Listener::received(std::string_view name, std::string_view message) {
    const std::lock_guard guard{mutex_};
    const auto entry = channels_.find(name);
    if (entry == channels_.end()) return;
    std::int64_t free_permits = 0;
    std::from_chars(message.data(), message.data() + message.size(), free_permits);
    offer(entry->second, free_permits);
}

void Listener::offer(Channel& channel, std::int64_t free_permits) {
    bool served_counted_waiter = false;
    for (Entry& waiter : channel.waiters) {
        const auto [exclusive, permits] = waiter.interest;
        if (permits > 0) {
            if (permits > free_permits) continue;
            free_permits -= permits;
            waiter.offered = true;
            served_counted_waiter = true;
        }
        waiter.waker->wake();
        if (exclusive) break;
    }
    if (!served_counted_waiter || free_permits > 0) channel.last_event = ++events_;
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
                if (channel.subscribe_sent && channel.waiters.empty()) idle.push_back(name);
            }
            for (const auto& name : idle) channels_.erase(name);
            sweeping_ = !channels_.empty();
        }
        for (const auto& name : idle) subscriber_.unsubscribe(name);
        if (sweeping_) sweep_later();
    });
}

}  // namespace seckill::lock::detail
