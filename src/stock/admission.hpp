#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>

#include "domain/verdict.hpp"
#include "stock/keys.hpp"

namespace seckill::stock {

struct AdmitLimits {
    /// Outbox entries of one sale, past which a would-be winner hears `busy`.
    std::int64_t backlog = 100'000;
    /// Wins a second in one sale, over all gateways. 0: no limit.
    double sale_rate = 0;
};

struct UnreadSession {
    std::string key;
    /// With less time left it must be extended, which the script leaves to the caller.
    std::chrono::milliseconds least_time_left{};
};

/// One call of admit.lua.
struct Admission {
    static constexpr std::size_t max_buyers = 256;

    domain::SaleId sale{};
    std::vector<domain::BuyerId> buyers;
    /// For the winners, in order. If they run out, the rest hear `busy`.
    std::vector<domain::OrderId> fresh_ids;
    /// One for each buyer, if they are not identified yet. Not on a cluster, where they live in other slots.
    std::vector<UnreadSession> sessions;
};

struct Admitted {
    /// One for each buyer. Empty if the sale is not loaded; `unauthorized` leaves a session to the caller.
    std::vector<domain::Verdict> verdicts;
    /// How many of the fresh ids may now be in use.
    std::size_t ids_used = 0;
    /// Missing if the script did not answer.
    std::optional<std::int64_t> stock;
    std::optional<domain::Holder> last_winner;
};

void add_admission(redis::Request& request, const Keys& keys, const AdmitLimits& limits,
                   const Admission& admission);
Admitted read_admission(const Admission& admission, const redis::Reply& reply);

}  // namespace seckill::stock
