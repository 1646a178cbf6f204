#pragma once

#include <optional>
#include <variant>

#include <seckill/redis/client.hpp>

#include "base/batcher.hpp"
#include "login/trusted_histories.hpp"
#include "store/redis/connection.hpp"

namespace seckill::purchase {

/// Looks at every master between purchases. It tells the operator whether they vouch for wins, and has the
/// logins of a new history checked before a buyer has to wait for that.
class RedisWatch {
public:
    RedisWatch(boost::asio::io_context& loop, redis::Client& redis, RedisOptions options,
               login::TrustedHistories& histories);

    /// Call it twice a second.
    void tick() { looks_.wake(); }
    /// As of the last look that every master answered.
    [[nodiscard]] std::optional<Doubt> doubt() const { return doubt_; }

private:
    Task<std::vector<bool>> look(std::span<const std::monostate> nobody);

    redis::Client& redis_;
    RedisOptions options_;
    login::TrustedHistories& histories_;
    std::optional<Doubt> doubt_;
    Batcher<std::monostate, bool> looks_;
};

}  // namespace seckill::purchase
