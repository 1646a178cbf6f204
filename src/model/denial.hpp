#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <tl/expected.hpp>

#include "base/invalid.hpp"
#include "model/order.hpp"

namespace seckill {

/// Why a well-formed request was not carried out. It changed nothing, though a payment is kept as stray.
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
    has_orders,
    draw_closed,
    no_draw,
    draw_pending,
    entries_wait,
    on_hold,
    in_checkout,
    checkout_too_long,
    not_enough,
    above_paid,
    not_redeemed,
    too_many_changes,
    order_changed,
    payment_returned,
    no_such_payment,
    called_off,
    no_such_campaign,
    campaign_below_sold,
    campaign_entries_wait,
    no_such_entry,
    entry_has_won,
    too_many_bans,
    has_open_orders,
    could_buy_again,
    is_banned,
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

}  // namespace seckill
