#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "domain/ids.hpp"

namespace seckill::domain {

/// batch: {"version":1,"sales":[{"voucherId":10,"generation":1,"orders":[["<order id>","<user id>"]]}]}
/// hmdp:  {"id":444773412875796481,"userId":1010,"voucherId":10}
enum class MessageFormat : std::uint8_t { batch, hmdp };

inline constexpr std::size_t max_message_orders = 1000;
inline constexpr std::size_t max_message_bytes = 1U << 20U;

/// As few messages as the format allows.
std::vector<std::string> encode(std::span<const Win> wins, MessageFormat format);

/// Reads either format, wholly or not at all. The error says why not.
tl::expected<std::vector<Win>, std::string> decode(std::string_view body);

}  // namespace seckill::domain
