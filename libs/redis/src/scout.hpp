#pragma once

#include <functional>
#include <memory>
#include <string>

#include "context.hpp"
#include "slot_map.hpp"

namespace seckill::redis {

/// Finds out who the masters are. No event comes from inside a call or after `close`.
class Scout {
public:
    struct Events {
        /// May also come unasked.
        std::function<void(SlotMap)> on_found;
        /// Nobody could tell; `address` was the last to fail.
        std::function<void(const Address& address, const std::string& cause)> on_failed;
    };

    virtual ~Scout() = default;

    /// Starts a search, or widens the one in progress. `in_doubt`: the last answer may have been wrong.
    virtual void search(bool in_doubt) = 0;
    virtual void close() = 0;
};

std::unique_ptr<Scout> make_sentinel_scout(const std::shared_ptr<Context>& context, Scout::Events events);
std::unique_ptr<Scout> make_cluster_scout(const std::shared_ptr<Context>& context, Scout::Events events);

}  // namespace seckill::redis
