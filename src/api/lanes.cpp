#include "api/lanes.hpp"

namespace seckill::api {
namespace {

StoreOptions for_probing(StoreOptions options) {
    constexpr std::chrono::seconds patience{2};
    options.rabbitmq.timeout = std::min<std::chrono::milliseconds>(options.rabbitmq.timeout, patience);
    return with_timeout(options, patience);
}

/// A group does not wait long for one order's lock. Its requests then go on alone, with the usual patience.
StoreOptions for_groups(StoreOptions options) {
    options.mysql.lock_wait = std::chrono::seconds{1};
    options.mysql.tries = 1;
    return options;
}

}  // namespace

StoreOptions with_timeout(StoreOptions options, std::chrono::seconds timeout) {
    options.mysql.timeout = std::min(options.mysql.timeout, timeout);
    return options;
}

Lanes::Lanes(int loops, const StoreOptions& options)
    : lanes_{Workers{"shop", loops > 0 ? 8 : 0, options},
             Workers{"audits", loops > 0 ? 2 : 0, options},
             Workers{"pauses", loops > 0 ? 2 : 0, with_timeout(options, std::chrono::seconds{1})},
             Workers{"status", loops > 0 ? 1 : 0, for_probing(options)},
             Workers{"polls", batches_at_once * loops, with_timeout(options, std::chrono::seconds{3})},
             Workers{"searches", loops > 0 ? 2 : 0, options},
             Workers{"groups", 2 * batches_at_once * loops, for_groups(options)}} {}

void Lanes::stop() {
    for (auto& lane : lanes_) lane.stop();
}

}  // namespace seckill::api
