#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "model/ids.hpp"

namespace seckill {

/// What travels from the decision in admit.lua to the row in MySQL. Every form that it takes on the way is
/// read and written here.
struct Claim {
    SaleId sale{};
    BuyerId buyer{};
    OrderId order{};
    /// Which rebuild of the sale admitted it; 0 if its message does not say.
    std::int64_t generation = 0;

    friend bool operator==(const Claim&, const Claim&) = default;
};

/// A buyer and the order that holds a unit for them.
struct Holder {
    BuyerId buyer{};
    OrderId order{};

    friend bool operator==(const Holder&, const Holder&) = default;
};

/// `buyer order buyer order ...`. Unpacking throws std::runtime_error on any other text.
std::string pack(std::span<const Holder> holders);
std::vector<Holder> unpack_holders(std::string_view packed);

/// From an outbox entry, which is `generation 1 wins <packed holders>`. Throws on any other.
std::vector<Claim> claims_in_outbox_entry(SaleId sale, std::span<const std::string_view> fields);

inline constexpr std::size_t max_claims_in_a_message = 1000;

/// {"version":1,"sales":[{"voucherId":10,"generation":1,"orders":[["<order id>","<user id>"]]}]}
std::vector<std::string> to_messages(std::span<const Claim> claims);
/// These two throw `Invalid`.
std::vector<Claim> claims_in_message(const boost::json::value& message);
std::int64_t number_in_message(const boost::json::value& object, std::string_view field);

}  // namespace seckill
