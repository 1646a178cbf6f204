#pragma once

#include <tl/expected.hpp>

#include "store/rabbitmq/options.hpp"

namespace seckill::hmdp {

/// The Java app's queue, with one order to a message: {"id":444773412875796481,"userId":1010,"voucherId":10}
extern const rabbitmq::Format queue_format;

inline constexpr std::size_t max_message_bytes = 1U << 20U;

/// Reads a message of ours or of the Java app, wholly or not at all. The error says why not.
tl::expected<Cargo, std::string> decode_either_format(std::string_view body);

}  // namespace seckill::hmdp
