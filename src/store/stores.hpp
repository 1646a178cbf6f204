#pragma once

#include "store/mysql/connection.hpp"
#include "store/rabbitmq/queues.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

struct Policy {
    /// The Java app sells the same sales.
    bool beside_hmdp = false;
    /// How long a win may lack its row.
    std::chrono::milliseconds overdue = std::chrono::seconds{30};
    /// How long after its end a sale is retired.
    std::chrono::milliseconds retain = std::chrono::days{30};
};

struct StoreOptions {
    RedisOptions redis;
    MySqlOptions mysql;
    rabbitmq::Options rabbitmq;
    Policy policy;
};

/// One thread's way to the three servers; each connects when it is first used.
///
/// Operations are plain blocking functions over it. They return a denial as a value, throw `Invalid`
/// for bad input, and throw anything else when a server fails.
struct Stores {
    explicit Stores(const StoreOptions& options)
        : redis{options.redis}, mysql{options.mysql}, queues{options.rabbitmq}, policy{options.policy} {}

    Redis redis;
    MySql mysql;
    rabbitmq::Queues queues;
    Policy policy;
};

}  // namespace seckill
