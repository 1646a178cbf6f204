#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <tl/expected.hpp>

#include "domain/order.hpp"

namespace seckill::domain {

/// Why a well-formed request was not carried out. It changed nothing.
enum class Denial : std::uint8_t {
    no_such_sale,
    no_such_order,
    order_queued,
    already_paid,
    order_ended,
    payment_reused,
    wrong_amount,
    not_paid,
    already_redeemed,
    refund_pending,
    below_sold,
    above_limit,
    retired,
    key_reused,
};

struct Denied {
    Denial why = Denial::no_such_order;
    std::optional<OrderState> state;
};

template <typename T>
using Answer = tl::expected<T, Denied>;

inline tl::unexpected<Denied> deny(Denial why, std::optional<OrderState> state = std::nullopt) {
    return tl::unexpected{Denied{.why = why, .state = state}};
}

struct Wording {
    std::string_view code;
    std::string_view english;
    std::string_view chinese;
};

Wording wording_of(Denial denial);

/// Input that cannot be right. `what()` is a sentence that starts with the field's name.
class Invalid : public std::invalid_argument {
public:
    Invalid(std::string_view field, std::string_view reason)
        : std::invalid_argument{std::string{field} + " " + std::string{reason}}, field_size_{field.size()} {}

    [[nodiscard]] std::string_view field() const { return {what(), field_size_}; }

private:
    std::size_t field_size_;
};

}  // namespace seckill::domain
