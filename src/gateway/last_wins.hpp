#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include <seckill/redis/reply.hpp>

#include "domain/ids.hpp"

namespace seckill::gateway {

/// The last win that was told in each sale. A Redis that crashes or fails over loses its latest writes, and
/// if those were never published, no store can tell. So after each new connection these are looked for again.
class LastWins {
public:
    void remember(domain::SaleId sale, domain::Holder winner) {
        if (wins_.size() >= capacity) wins_.clear();
        wins_[sale] = winner;
    }

    /// The wins to look for, now that this connection has answered.
    std::vector<domain::Win> doubtful_after(redis::Origin origin) {
        std::vector<domain::Win> doubtful;
        if (origin == redis::Origin::none || known_.contains(origin)) return doubtful;
        if (known_.size() >= capacity) known_.clear();
        known_.insert(origin);
        doubtful.reserve(wins_.size());
        for (const auto& [sale, winner] : wins_) doubtful.push_back({sale, winner.buyer, winner.order});
        wins_.clear();
        return doubtful;
    }

private:
    static constexpr std::size_t capacity = 10'000;

    std::unordered_map<domain::SaleId, domain::Holder> wins_;
    std::set<redis::Origin> known_;
};

}  // namespace seckill::gateway
