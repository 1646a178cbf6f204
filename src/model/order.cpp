#include "model/order.hpp"

#include <algorithm>

namespace seckill {
namespace {

static_assert(cause_of(OrderState::paid) == Cause::pay && cause_of(OrderState::rejected) == Cause::reject);

template <typename Enum>
std::optional<Enum> find_name(const auto& names, std::string_view text) {
    const auto* const found = std::ranges::find(names, text);
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::optional<OrderState> parse_order_state(std::string_view text) {
    return find_name<OrderState>(order_state_names, text);
}

std::optional<Cause> parse_cause(std::string_view text) {
    return find_name<Cause>(cause_names, text);
}

}  // namespace seckill
