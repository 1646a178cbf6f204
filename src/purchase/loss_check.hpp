#pragma once

#include <functional>
#include <set>
#include <unordered_map>
#include <vector>

#include "journal/workers.hpp"
#include "model/claim.hpp"

namespace seckill::purchase {

/// A Redis that crashes or fails over loses its latest writes, and if those were never published, no store
/// can tell. So this remembers the last win that was told in each sale, and after each new connection to
/// Redis it has a worker look for them, until both stores have answered for each.
class LossCheck {
public:
    using Check = std::function<void(Stores&, const Claim&)>;

    LossCheck(boost::asio::io_context& loop, Workers& workers, Check check)
        : loop_{loop}, workers_{workers}, check_{std::move(check)} {}

    void remember(const Claim& last_win);
    /// Call it with every reply, to notice a new connection.
    void notice(const redis::Reply& reply);
    /// Tries again with the wins that are left. Call it now and then.
    void resume();

private:
    static constexpr std::size_t capacity = 10'000;

    boost::asio::io_context& loop_;
    Workers& workers_;
    Check check_;
    std::unordered_map<SaleId, Claim> last_wins_;
    std::set<redis::Origin> connections_;
    std::vector<Claim> unchecked_;
    bool checking_ = false;
};

}  // namespace seckill::purchase
