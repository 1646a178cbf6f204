#include "login/sessions.hpp"

#include <cassert>

#include "base/log.hpp"
#include "base/text.hpp"
#include "login/jwt.hpp"
#include "login/logins.hpp"
#include "store/redis/ask.hpp"

namespace seckill::login {
namespace {

std::string_view without_scheme(std::string_view token) {
    return bearer_token(token).value_or(token);
}

Identity identity_in(const redis::Reply& id) {
    if (id.failed() && !id.error().message.starts_with("WRONGTYPE")) {
        log::warn("session_lookup_failed", {{"cause", id.error().message}});
        return tl::unexpected{Outcome::busy};
    }
    auto buyer = id.failed() || id.is_nil() ? std::nullopt : buyer_in_session(id.text());
    if (!buyer) return refuse_login({LoginFault::no_session});
    return std::move(*buyer);
}

/// From the fields `id` and `groups`.
Identity identity_with_groups_in(const redis::Reply& fields) {
    if (fields.failed()) return identity_in(fields);
    auto identity = identity_in(fields.array().at(0));
    const auto& groups = fields.array().at(1);
    if (identity && !groups.is_nil()) identity->groups = groups_in_session(groups.text());
    return identity;
}

bool needs_extending(const UnreadSession& session, BuyerId buyer, const redis::Reply& time_left) {
    if (time_left.failed() || is_test_buyer(buyer)) return false;
    return time_left.integer() >= 0 && time_left.integer() < session.least_time_left.count();
}

Tasks::Started deliver_result(Tasks& /*owner*/, Task<Identity> check, Awaited<Identity>& identity) {
    identity.deliver(co_await check);
}

}  // namespace

Sessions::Sessions(boost::asio::io_context& loop, const Options& options, TrustedHistories& histories)
    : loop_{loop},
      redis_{loop.get_executor(), options.redis},
      options_{options},
      histories_{histories},
      lookups_{loop, {}, tl::unexpected{Outcome::busy}, std::bind_front(&Sessions::look_up, this)} {}

bool Sessions::is_jwt(std::string_view token) const {
    return looks_like_jwt(token) && jwts_.accepts_any();
}

bool Sessions::is_session(std::string_view token) const {
    constexpr std::size_t longest = 256;
    return !token.empty() && token.size() <= longest && !is_jwt(token);
}

bool Sessions::script_can_read(std::string_view token) const {
    return options_.redis.topology != redis::Topology::cluster && is_session(without_scheme(token));
}

UnreadSession Sessions::unread(std::string_view token) const {
    return {.token = without_scheme(token),
            .least_time_left = options_.session_ttl - options_.session_ttl / 10,
            .trusted_history = histories_.latest()};
}

Awaited<Identity> Sessions::identify(std::string_view token, Groups groups) {
    const auto bare = without_scheme(token);
    if (is_session(bare)) return lookups_.submit({unread(token), groups});
    return Awaited<Identity>{[&](Awaited<Identity>& identity) {
        if (bare.empty()) {
            identity.deliver(refuse_login({LoginFault::missing}));
        } else {
            deliver_result(jwt_checks_, jwts_.identify(bare, groups), identity);
        }
    }};
}

Task<redis::Replies> Sessions::read(std::span<const Lookup> lookups) {
    redis::Request request;
    for (const auto& [session, groups] : lookups) {
        const auto key = session_key(session.token);
        if (groups == Groups::read) {
            request.add("HMGET", key, "id", "groups");
        } else {
            request.add("HGET", key, "id");
        }
        request.add("PTTL", key);
    }
    return ask(redis_, std::move(request));
}

std::map<redis::Origin, std::string> Sessions::untrusted_servers(const redis::Replies& replies) {
    std::map<redis::Origin, std::string> servers;
    auto last = redis::Origin::none;
    for (const auto& reply : replies) {
        if (reply.failed() || std::exchange(last, reply.origin()) == reply.origin()) continue;
        const auto* const facts = redis_.facts(last);
        if (facts == nullptr || !histories_.contains(facts->history))
            servers[last] = facts != nullptr ? facts->history : "";
    }
    return servers;
}

Task<std::vector<Identity>> Sessions::look_up(std::span<const Lookup> lookups) {
    session_batch.observe(std::ssize(lookups));
    auto replies = co_await read(lookups);
    auto untrusted = untrusted_servers(replies);
    if (!untrusted.empty()) {
        for (const auto& server : untrusted) co_await histories_.check(server.second);
        replies = co_await read(lookups);
        untrusted = untrusted_servers(replies);
    }
    assert(replies.size() == 2 * lookups.size());

    std::vector<Identity> identities;
    identities.reserve(lookups.size());
    auto reply = replies.begin();
    for (const auto& [session, groups] : lookups) {
        const auto& fields = *reply++;
        const auto& identity =
            identities.emplace_back(untrusted.contains(fields.origin()) ? tl::unexpected{Outcome::busy}
                                    : groups == Groups::read            ? identity_with_groups_in(fields)
                                                                        : identity_in(fields));
        const auto& time_left = *reply++;
        if (identity && needs_extending(session, identity->id, time_left))
            extend(session, std::chrono::milliseconds{time_left.integer()});
    }
    co_return std::move(identities);
}

/// Nobody waits for an extension, but all wait for the fsync that it costs Redis. So many share one.
void Sessions::extend(const UnreadSession& session, std::chrono::milliseconds time_left) {
    constexpr std::size_t most_extensions = 1024;
    constexpr std::chrono::milliseconds longest_delay{50};
    extensions_.add("PEXPIRE", session_key(session.token), options_.session_ttl.count(), "GT");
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

Task<std::optional<Profile>> Sessions::read_profile(std::string_view token, const Buyer& buyer) {
    token = without_scheme(token);
    if (is_jwt(token)) co_return jwts_.read_profile(token, buyer);
    redis::Request request;
    request.add("HMGET", session_key(token), "nickName", "icon", "groups");
    const auto reply = (co_await ask(redis_, std::move(request))).front();
    if (reply.failed()) co_return std::nullopt;
    const auto text = [&](std::size_t at) {
        return reply.array().at(at).is_nil() ? "" : reply.array()[at].text();
    };
    co_return Profile{buyer.id, text(0), text(1), buyer.subject, groups_in_session(text(2))};
}

}  // namespace seckill::login
