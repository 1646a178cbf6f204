#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>

#include "base/text.hpp"

namespace seckill {

/// A sale has the id of its voucher.
enum class SaleId : std::int64_t {};
enum class ShopId : std::int64_t {};
enum class BuyerId : std::int64_t {};
enum class OrderId : std::int64_t {};
/// Names an entry in public. It is random, and 0 for none.
enum class Ticket : std::int64_t {};

template <typename T>
concept Id = std::same_as<T, SaleId> || std::same_as<T, ShopId> || std::same_as<T, BuyerId> ||
             std::same_as<T, OrderId>;

constexpr std::int64_t number(Id auto id) {
    return static_cast<std::int64_t>(id);
}

/// Lets fmt print an id.
constexpr std::int64_t format_as(Id auto id) {
    return number(id);
}

/// hmdp's layout: seconds since 2022 above 32 bits of a daily counter.
inline constexpr std::chrono::sys_seconds order_id_epoch{std::chrono::seconds{1'640'995'200}};

constexpr OrderId make_order_id(std::chrono::sys_seconds second, std::uint32_t serial) {
    return OrderId{(second - order_id_epoch).count() * (std::int64_t{1} << 32U) + serial};
}

/// Set in the serial of each order of ours. The Java app counts up from 1, so whichever counter a fork uses,
/// its ids never meet ours.
inline constexpr std::uint32_t own_serial_bit = 1U << 31U;

constexpr bool is_ours(OrderId id) {
    return (number(id) & own_serial_bit) != 0;
}

/// When an order of ours was won. The Java app's ids are off by the offset of its zone.
constexpr std::chrono::sys_seconds time_of(OrderId id) {
    return order_id_epoch + std::chrono::seconds{number(id) / (std::int64_t{1} << 32U)};
}

inline constexpr std::int64_t first_hashed_id = std::int64_t{1} << 62U;

/// An id from that one up, far above those that shops count out. Every server gets the same for the same
/// name.
std::int64_t hashed_id(std::string_view name);

/// Test logins take their ids from this range, which is far above real ones and exact in JavaScript.
inline constexpr std::int64_t first_test_buyer = 8'000'000'000'000'000;
inline constexpr std::int64_t last_test_buyer = 8'999'999'999'999'999;

constexpr bool is_test_buyer(BuyerId id) {
    return number(id) >= first_test_buyer && number(id) <= last_test_buyer;
}

/// A user with such a number must not get it as their id, or they would be taken for another buyer.
constexpr bool is_given_out_by_seckill(BuyerId id) {
    return number(id) >= first_hashed_id || is_test_buyer(id);
}

/// The test buyers of drills and of the demo. They buy only in those sales, and the shop hears nothing of
/// their orders. selling.lua knows both ranges by their first digits.
inline constexpr std::int64_t first_rehearsal_buyer = 8'999'000'000'000'000;

constexpr bool is_rehearsal_buyer(BuyerId id) {
    return number(id) >= first_rehearsal_buyer && number(id) <= last_test_buyer;
}

/// The whole text as an id, which is never negative.
template <Id T>
std::optional<T> parse_id(std::string_view text) {
    const auto value = parse_integer(text);
    return value && *value >= 0 ? std::optional{T{*value}} : std::nullopt;
}

}  // namespace seckill
