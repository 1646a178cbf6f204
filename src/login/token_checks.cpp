#include "login/token_checks.hpp"

#include <algorithm>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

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
        const bool up_to_date = co_await wait_for_new_keys();
        trust = verifier_->keys.trust();
        // The token may well be good, and a 401 would log its buyer out.
        if (!up_to_date || trust->keys.empty()) co_return tl::unexpected{Outcome::busy};
    }
    // An HMAC or a refusal is quicker than the way to another thread.
    if (!knows_key_of(*trust, *jwt))
        co_return identity_of(verify_jwt(*jwt, trust->rules, trust->keys, current_time()));

    // Polls are shed once half of the room is taken, so forged tokens must not take as much.
    if (unsent_.size() > max_waiting_ / 4) co_return tl::unexpected{Outcome::busy};
    Check check{.jwt = *jwt, .trust = *trust, .cache_key = cache_key};
    unsent_.push_back(&check);
    // Posting lets the other requests of this turn of the loop join the batch.
    if (unsent_.size() == 1) boost::asio::post(loop_, [this] { send_batches(); });
    co_await check.done;
    co_return identity_of(std::move(check.result));
}

Profile TokenChecks::read_profile(std::string_view token, const Buyer& buyer) const {
    return profile_in_jwt(token, verifier_->keys.trust()->rules, buyer);
}

/// False if the provider is slow, or too many wait for it.
Task<bool> TokenChecks::wait_for_new_keys() {
    const auto fetch = verifier_->keys.ask_for_fetch();
    if (!fetch) co_return true;
    if (waiting_for_keys_ > std::min<std::size_t>(max_waiting_ / 8, 1000)) co_return false;
    ++waiting_for_keys_;
    boost::asio::steady_timer timer{loop_};
    const auto deadline = Clock::now() + std::chrono::seconds{2};
    while (!verifier_->keys.has_ended(*fetch) && Clock::now() < deadline) {
        Awaited<bool> look_again;
        timer.expires_after(std::chrono::milliseconds{20});
        timer.async_wait([&look_again](boost::system::error_code abandoned) {
            if (!abandoned) look_again.deliver(true);
        });
        co_await look_again;
    }
    --waiting_for_keys_;
    co_return verifier_->keys.has_ended(*fetch);
}

/// With a second batch at hand, a checking thread need not wait for the loop.
void TokenChecks::send_batches() {
    constexpr std::ptrdiff_t most_checks = 64;
    while (!unsent_.empty() && batches_in_flight_ < 2) {
        const auto end = unsent_.begin() + std::min(std::ssize(unsent_), most_checks);
        std::vector<Check*> batch{unsent_.begin(), end};
        unsent_.erase(unsent_.begin(), end);
        ++batches_in_flight_;
        // The guard keeps a loop that is closing from running dry before the batch is back.
        auto check_all = [this, batch = std::move(batch), guard = make_work_guard(loop_)]() mutable {
            for (auto* const check : batch) {
                const auto& trust = check->trust;
                check->result = verify_jwt(check->jwt, trust.rules, trust.keys, current_time());
                if (check->result) verifier_->cache.add(check->cache_key, trust.generation, *check->result);
            }
            boost::asio::post(
                loop_, [this, batch = std::move(batch), guard = std::move(guard)] { finish_batch(batch); });
        };
        boost::asio::post(verifier_->executor(), std::move(check_all));
    }
}

void TokenChecks::finish_batch(const std::vector<Check*>& batch) {
    --batches_in_flight_;
    send_batches();
    for (auto* const check : batch) check->done.deliver(true);
}

}  // namespace seckill::login
