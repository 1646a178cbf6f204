#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <unordered_map>

#include "base/reloadable.hpp"
#include "login/jwt.hpp"

namespace seckill::login {

struct LoginOptions {
    TokenRules rules;
    /// The key set's URL or file; empty for none.
    std::string jwks;
    std::string ca_file;
    /// How often the key set is read again.
    std::chrono::milliseconds refresh = std::chrono::minutes{5};
};

/// What tokens are checked against, at one moment.
struct Trust {
    TokenRules rules;
    /// Empty until a key set has been read.
    KeySet keys;
    /// Rises when a token that was valid may no longer be.
    std::int64_t generation = 0;
};

/// Keeps the provider's keys up to date, on a thread of its own. A fetch that fails changes nothing, so an
/// outage stops no buyer whose key is known.
class KeySource {
public:
    /// Also fetches the keys anew. Throws `Invalid`, and changes nothing, if they are in a file that is
    /// wrong.
    void configure(const LoginOptions& options);

    [[nodiscard]] std::shared_ptr<const Trust> trust() const { return trust_.get(); }

    /// Fetches are known by their numbers.
    struct Search {
        /// The first that began after this key was first asked for.
        std::int64_t first_fetch = 0;
        /// One to wait for. None if a token caused one just now, because anyone can make up tokens.
        std::optional<std::int64_t> next_fetch;
    };

    /// For a token with an unknown key.
    Search search_for(std::string_view key_id);
    /// Whether the provider has given its keys since the search began, so that it lacks what is still
    /// unknown.
    [[nodiscard]] bool has_answered(const Search& search) const {
        return last_good_fetch_ >= search.first_fetch;
    }
    [[nodiscard]] bool has_ended(std::int64_t fetch) const { return fetches_ended_ >= fetch; }

private:
    void keep_fetching(const LoginOptions& options, const std::stop_token& stop);
    void publish(const TokenRules& rules, KeySet keys);

    Published<Trust> trust_;
    std::string jwks_;
    std::atomic<std::int64_t> fetches_ended_ = 0;
    std::atomic<std::int64_t> last_good_fetch_ = 0;

    std::mutex mutex_;
    std::condition_variable_any asked_;
    bool fetch_wanted_ = false;
    std::int64_t fetches_begun_ = 0;
    Clock::time_point next_asking_;
    /// The `first_fetch` of each key that was searched for, by the hash of its id.
    std::unordered_map<std::size_t, std::int64_t> searches_;

    std::jthread fetcher_;
};

}  // namespace seckill::login
