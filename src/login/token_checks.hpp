#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "base/batcher.hpp"
#include "login/options.hpp"
#include "login/verifier.hpp"

namespace seckill::login {

/// Tells who holds a JWT, for one event loop, which waits for no fetch and no public key's signature.
/// Such tokens may take only a share of the room for waiting requests, so that made-up ones cannot crowd
/// out other buyers.
class TokenChecks {
public:
    TokenChecks(boost::asio::io_context& loop, const Options& options);

    /// Whether the settings allow any JWT.
    [[nodiscard]] bool accepts_any() const;
    Task<Identity> identify(std::string_view token, Groups groups);
    /// For a token that was just identified.
    [[nodiscard]] Profile read_profile(std::string_view token, const Buyer& buyer) const;

private:
    struct Check {
        const Jwt* jwt;
        const Trust* trust;
        TokenCache::Key cache_key;
    };

    Task<bool> wait_for_fetch(std::int64_t fetch);
    Task<std::vector<Identity>> check_signatures(std::span<const Check> checks);

    boost::asio::io_context& loop_;
    std::shared_ptr<Verifier> verifier_;
    Tunable<std::size_t> max_waiting_;
    std::size_t waiting_for_keys_ = 0;
    std::size_t being_checked_ = 0;
    Batcher<Check, Identity> checks_;
};

}  // namespace seckill::login
