#include "login/token_checks.hpp"

#include <algorithm>

#include <boost/asio/post.hpp>

#include "base/pause.hpp"

namespace seckill::login {
namespace {

bool knows_key_of(const Trust& trust, const Jwt& jwt) {
    return std::ranges::any_of(trust.keys, [&](const auto& key) { return jwt.may_be_signed_by(key); });
}

Identity identity_of(CheckedLogin login) {
    if (!login) return refuse_login(login.error());
    return std::move(login->buyer);
}

}  // namespace

/// With a second batch at hand, a checking thread need not wait for the loop.
TokenChecks::TokenChecks(boost::asio::io_context& loop, const Options& options)
    : loop_{loop},
      verifier_{options.verifier},
      max_waiting_{options.max_waiting},
      checks_{loop,
              {.size = 64, .at_once = 2},
              tl::unexpected{Outcome::busy},
              std::bind_front(&TokenChecks::check_signatures, this)} {}

bool TokenChecks::accepts_any() const {
    const auto trust = verifier_->keys.trust();
    return trust->rules.has_provider || !trust->rules.secret.empty();
}

Task<Identity> TokenChecks::identify(std::string_view token, Groups groups) {
    auto trust = verifier_->keys.trust();
    TokenCache::Key cache_key{};
    if (trust->rules.has_provider) {
        cache_key = TokenCache::key_of(token);
        if (auto buyer = verifier_->cache.find(cache_key, trust->generation, current_time(), groups))
            co_return std::move(*buyer);
    }
    const auto jwt = read_jwt_header(token);
    if (!jwt) co_return refuse_login(jwt.error());

    if (trust->rules.has_provider && jwt->algorithm != Algorithm::hs256 && !knows_key_of(*trust, *jwt)) {
        const auto search = verifier_->keys.search_for(jwt->key_id);
        const bool is_up_to_date = !search.next_fetch || co_await wait_for_fetch(*search.next_fetch);
        const bool has_answered = is_up_to_date && verifier_->keys.has_answered(search);
        trust = verifier_->keys.trust();
        // The token may well be good, and a 401 would log its buyer out.
        if (!has_answered && !knows_key_of(*trust, *jwt)) co_return tl::unexpected{Outcome::busy};
    }
    // An HMAC or a refusal is quicker than the way to another thread.
    if (!knows_key_of(*trust, *jwt))
        co_return identity_of(verify_jwt(*jwt, trust->rules, trust->keys, current_time()));

    // Polls are shed once half of the room is taken, so forged tokens must not take as much.
    if (being_checked_ > max_waiting_ / 4) co_return tl::unexpected{Outcome::busy};
    const Check check{.jwt = &*jwt, .trust = trust.get(), .cache_key = cache_key};
    ++being_checked_;
    auto identity = co_await checks_.submit(check);
    --being_checked_;
    co_return identity;
}

Profile TokenChecks::read_profile(std::string_view token, const Buyer& buyer) const {
    return profile_in_jwt(token, verifier_->keys.trust()->rules, buyer);
}

/// False if the provider is slow, or too many wait for it.
Task<bool> TokenChecks::wait_for_fetch(std::int64_t fetch) {
    if (waiting_for_keys_ > std::min<std::size_t>(max_waiting_ / 8, 1000)) co_return false;
    ++waiting_for_keys_;
    const auto deadline = Clock::now() + std::chrono::seconds{2};
    while (!verifier_->keys.has_ended(fetch) && Clock::now() < deadline)
        co_await pause_for(loop_, std::chrono::milliseconds{20});
    --waiting_for_keys_;
    co_return verifier_->keys.has_ended(fetch);
}

Task<std::vector<Identity>> TokenChecks::check_signatures(std::span<const Check> checks) {
    Awaited<std::vector<CheckedLogin>> checked;
    // The guard keeps a loop that is closing from running dry before the batch is back.
    auto check_all = [this, checks, &checked, guard = make_work_guard(loop_)]() mutable {
        std::vector<CheckedLogin> logins;
        logins.reserve(checks.size());
        for (const auto& [jwt, trust, cache_key] : checks) {
            const auto& login =
                logins.emplace_back(verify_jwt(*jwt, trust->rules, trust->keys, current_time()));
            if (login) verifier_->cache.add(cache_key, trust->generation, *login);
        }
        boost::asio::post(loop_, [&checked, logins = std::move(logins), guard = std::move(guard)]() mutable {
            checked.deliver(std::move(logins));
        });
    };
    boost::asio::post(verifier_->executor(), std::move(check_all));

    auto logins = co_await checked;
    std::vector<Identity> identities;
    identities.reserve(logins.size());
    for (auto& login : logins) identities.push_back(identity_of(std::move(login)));
    co_return std::move(identities);
}

}  // namespace seckill::login
