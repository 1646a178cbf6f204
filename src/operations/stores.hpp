#pragma once

#include "broker/queues.hpp"
#include "domain/diagnosis.hpp"
#include "records/connection.hpp"
#include "stock/connection.hpp"

namespace seckill::operations {

struct StoreOptions {
    stock::Options redis;
    records::Options mysql;
    broker::Options rabbitmq;
    domain::Policy policy;
};

/// One thread's way to the three servers; each connects when it is first used.
///
/// Operations are plain blocking functions over it. They return a denial as a value, throw `domain::Invalid`
/// for bad input, and throw anything else when a server fails.
struct Stores {
    explicit Stores(const StoreOptions& options)
        : redis{options.redis}, mysql{options.mysql}, queues{options.rabbitmq}, policy{options.policy} {}

    stock::Connection redis;
    records::Connection mysql;
    broker::Queues queues;
    domain::Policy policy;
};

}  // namespace seckill::operations
