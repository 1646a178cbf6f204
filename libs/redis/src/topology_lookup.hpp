#pragma once

#include <functional>
#include <memory>
#include <string>

#include "context.hpp"
#include "slot_map.hpp"

namespace seckill::redis {

/// Asks the sentinels or the cluster which servers are the masters. No event comes from inside a call or
/// after `close`.
class TopologyLookup {
public:
    struct Events {
        /// May also come between searches, when a sentinel announces a failover.
        std::function<void(SlotMap)> on_found;
        /// Nobody could tell; `address` was the last to fail.
        std::function<void(const Address& address, const std::string& cause)> on_failed;
    };

    virtual ~TopologyLookup() = default;

    /// Starts a search, or widens the one in progress. `suspect`: the last answer may have been wrong.
    virtual void search(bool suspect) = 0;
    virtual void close() = 0;
};

std::unique_ptr<TopologyLookup> make_sentinel_lookup(const std::shared_ptr<Context>& context,
                                                     TopologyLookup::Events events);
std::unique_ptr<TopologyLookup> make_cluster_lookup(const std::shared_ptr<Context>& context,
                                                    TopologyLookup::Events events);

}  // namespace seckill::redis
