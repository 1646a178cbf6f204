#include "gateway/sessions.hpp"

#include <boost/asio/post.hpp>

#include "domain/text.hpp"
#include "metrics/log.hpp"
#include "metrics/metrics.hpp"
#include "stock/sessions.hpp"

namespace seckill::gateway {
namespace {

std::string session_key(std::string_view token) {
    std::string key;
    key.reserve(stock::session_prefix.size() + token.size());
    key.append(stock::session_prefix).append(token);
    return key;
}

Identity identity_in(const redis::Reply& id) {
    if (id.failed() && !id.error().message.starts_with("WRONGTYPE")) {
        log::warn("session_lookup_failed", {{"cause", id.error().message}});
        return tl::unexpected{domain::Outcome::busy};
    }
    const auto buyer =
        id.failed() || id.is_nil() ? std::nullopt : domain::parse_id<domain::BuyerId>(id.text());
    if (!buyer) return tl::unexpected{domain::Outcome::unauthorized};
    return *buyer;
}

bool needs_extending(const stock::UnreadSession& session, domain::BuyerId buyer,
                     const redis::Reply& time_left) {
    if (time_left.failed() || is_test_buyer(buyer)) return false;
    return time_left.integer() >= 0 && time_left.integer() < session.least_time_left.count();
}

}  // namespace

Sessions::Sessions(boost::asio::io_context& loop, const Options& options)
    : loop_{loop}, redis_{loop.get_executor(), options.redis.redis}, ttl_{options.session_ttl} {}

stock::UnreadSession Sessions::unread(std::string_view token) const {
    return {.key = session_key(token), .least_time_left = ttl_ - ttl_ / 10};
}

void Sessions::identify(stock::UnreadSession session, std::function<void(Identity)> done) {
    waiting_.push_back({std::move(session), std::move(done)});
    // Posting lets the other requests of this turn of the loop join the batch.
    if (!std::exchange(busy_, true)) boost::asio::post(loop_, [this] { send_batch(); });
}

void Sessions::send_batch() {
    busy_ = !waiting_.empty();
    if (!busy_) return;
    in_flight_.swap(waiting_);
    metrics::all().session_batch.observe(std::ssize(in_flight_));
    redis::Request request;
    for (const auto& lookup : in_flight_) {
        request.add("HGET", lookup.session.key, "id").add("PTTL", lookup.session.key);
    }
    redis_.send(std::move(request), [this](const redis::Replies& replies) { finish_batch(replies); });
}

void Sessions::finish_batch(const redis::Replies& replies) {
    for (std::size_t at = 0; at < in_flight_.size(); ++at) {
        const auto identity = identity_in(replies[2 * at]);
        if (identity && needs_extending(in_flight_[at].session, *identity, replies[2 * at + 1])) {
            extend(in_flight_[at].session.key, std::chrono::milliseconds{replies[2 * at + 1].integer()});
        }
        in_flight_[at].done(identity);
    }
    in_flight_.clear();
    send_batch();
}

/// Nobody waits for an extension, but all wait for the fsync that it costs Redis. So many share one.
void Sessions::extend(const std::string& key, std::chrono::milliseconds time_left) {
    constexpr std::size_t most_extensions = 1024;
    constexpr std::chrono::milliseconds longest_delay{50};
    extensions_.add("PEXPIRE", key, ttl_.count(), "GT");
    if (extensions_.size() == most_extensions || time_left < 10 * longest_delay) {
        send_extensions();
    } else if (extensions_.size() == 1) {
        extensions_due_.expires_after(longest_delay);
        extensions_due_.async_wait([this](boost::system::error_code restarted) {
            if (!restarted) send_extensions();
        });
    }
}

void Sessions::send_extensions() {
    if (!extensions_.empty()) redis_.send(std::exchange(extensions_, {}), [](const redis::Replies&) {});
}

void Sessions::close() {
    send_extensions();
    extensions_due_.cancel();
    redis_.close();
}

void Sessions::read_profile(std::string_view token, domain::BuyerId buyer,
                            std::function<void(std::optional<Profile>)> done) {
    redis::Request request;
    request.add("HMGET", session_key(token), "nickName", "icon");
    redis_.send(std::move(request), [buyer, done = std::move(done)](const redis::Replies& replies) {
        const auto text = [&](std::size_t at) {
            const auto& field = replies.front().array().at(at);
            return field.is_nil() ? std::string{} : field.text();
        };
        done(replies.front().failed() ? std::nullopt : std::optional{Profile{buyer, text(0), text(1)}});
    });
}

}  // namespace seckill::gateway
