#pragma once

#include <string_view>

#include "domain/message.hpp"

namespace seckill::broker {

/// A queue and the way into it.
struct Route {
    std::string_view queue;
    /// Empty: the default exchange, which needs no binding.
    std::string_view exchange;
    std::string_view binding;
    std::string_view routing_key;
    std::string_view content_type;
    bool quorum = true;
};

inline constexpr Route batch_route{
    .queue = "seckill.orders", .routing_key = "seckill.orders", .content_type = "application/json"};

/// Declared exactly as the Java app does: other arguments would be refused.
inline constexpr Route hmdp_route{.queue = "seckillQueue",
                                  .exchange = "seckillExchange",
                                  .binding = "seckill.#",
                                  .routing_key = "seckill.message",
                                  .content_type = "text/plain",
                                  .quorum = false};

inline constexpr Route parked_route{
    .queue = "seckill.parked", .routing_key = "seckill.parked", .content_type = "application/octet-stream"};

constexpr const Route& orders_route(domain::MessageFormat format) {
    return format == domain::MessageFormat::hmdp ? hmdp_route : batch_route;
}

}  // namespace seckill::broker
