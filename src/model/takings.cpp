#include "model/takings.hpp"

#include <limits>

namespace seckill {

Takings& Takings::operator+=(const Takings& more) {
    constexpr auto largest = std::numeric_limits<std::int64_t>::max();
    for (const auto sum :
         {&Takings::paid_units, &Takings::paid_value, &Takings::refunded_units, &Takings::refunded_value}) {
        if (__builtin_add_overflow(this->*sum, more.*sum, &(this->*sum)))
            this->*sum = more.*sum > 0 ? largest : -largest;
    }
    return *this;
}

std::vector<Movement> movements_of(const Order& order) {
    if (!order.paid_by || !order.pay_time) return {};
    const auto second_of = [](Instant time) { return std::chrono::floor<std::chrono::seconds>(time); };
    std::vector<Movement> movements{
        {second_of(*order.pay_time),
         {.paid_units = order.quantity, .paid_value = order.pay_value.value_or(0)}}};
    for (const auto& change : order.later_changes) {
        if ((change.cause == Cause::refund || change.cause == Cause::cancel) && change.by && change.time)
            movements.push_back(
                {second_of(*change.time),
                 {.refunded_units = change.units, .refunded_value = change.amount.value_or(0)}});
    }
    return movements;
}

}  // namespace seckill
