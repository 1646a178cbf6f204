#include "model/claim.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include <fmt/compile.h>

#include "base/invalid.hpp"

namespace seckill {
namespace {

namespace json = boost::json;

std::string to_message(std::span<const Claim> claims) {
    std::string body = R"({"version":1,"sales":[)";
    const Claim* previous = nullptr;
    for (const auto& claim : claims) {
        if (previous != nullptr && previous->sale == claim.sale && previous->generation == claim.generation) {
            body += ',';
        } else {
            if (previous != nullptr) body += "]},";
            body +=
                fmt::format(R"({{"voucherId":{},"generation":{},"orders":[)", claim.sale, claim.generation);
        }
        fmt::format_to(std::back_inserter(body), FMT_COMPILE(R"(["{}","{}"])"), number(claim.order),
                       number(claim.buyer));
        previous = &claim;
    }
    return body + "]}]}";
}

std::int64_t whole_number(const json::value* value, std::string_view field) {
    if (value == nullptr) throw Invalid{field, "is missing"};
    const auto read = value->is_int64()    ? std::optional{value->get_int64()}
                      : value->is_string() ? parse_integer(value->get_string())
                                           : std::nullopt;
    if (!read || *read < 0) throw Invalid{field, "must be a whole number from 0 to 2^63 - 1"};
    return *read;
}

const json::value* member(const json::value& object, std::string_view field) {
    return object.is_object() ? object.get_object().if_contains(field) : nullptr;
}

const json::array& list_in(const json::value& object, std::string_view field) {
    const auto* const value = member(object, field);
    if (value == nullptr || !value->is_array()) throw Invalid{field, "must be a list"};
    return value->get_array();
}

}  // namespace

std::string pack(std::span<const Holder> holders) {
    std::string packed;
    for (const auto& holder : holders) {
        append_packed(packed, number(holder.buyer));
        append_packed(packed, number(holder.order));
    }
    return packed;
}

std::vector<Holder> unpack_holders(std::string_view packed) {
    const auto numbers = unpack_numbers(packed);
    if (numbers.size() % 2 != 0) throw std::runtime_error{"a buyer without an order in a list of holders"};
    std::vector<Holder> holders;
    holders.reserve(numbers.size() / 2);
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        holders.push_back({.buyer = BuyerId{numbers[at]}, .order = OrderId{numbers[at + 1]}});
    }
    return holders;
}

std::vector<Claim> claims_in_outbox_entry(SaleId sale, std::span<const std::string_view> fields) {
    if (fields.size() < 4) throw std::runtime_error{"an outbox entry lacks a field"};
    const auto generation = parse_integer(fields[1]).value();
    std::vector<Claim> claims;
    for (const auto& [buyer, order] : unpack_holders(fields[3]))
        claims.push_back({sale, buyer, order, generation});
    return claims;
}

std::vector<std::string> to_messages(std::span<const Claim> claims) {
    std::vector<std::string> bodies;
    for (std::size_t at = 0; at < claims.size(); at += max_claims_in_a_message)
        bodies.push_back(
            to_message(claims.subspan(at, std::min(max_claims_in_a_message, claims.size() - at))));
    return bodies;
}

std::int64_t number_in_message(const json::value& object, std::string_view field) {
    return whole_number(member(object, field), field);
}

std::vector<Claim> claims_in_message(const json::value& message) {
    if (number_in_message(message, "version") != 1) {
        throw Invalid{"version", "is not one that this release can read"};
    }
    std::vector<Claim> claims;
    for (const auto& group : list_in(message, "sales")) {
        const SaleId sale{number_in_message(group, "voucherId")};
        const auto generation = number_in_message(group, "generation");
        for (const auto& order : list_in(group, "orders")) {
            const auto* const pair = order.if_array();
            if (pair == nullptr || pair->size() < 2)
                throw Invalid{"orders", "must hold [order id, user id] pairs"};
            claims.push_back({.sale = sale,
                              .buyer = BuyerId{whole_number(&(*pair)[1], "user id")},
                              .order = OrderId{whole_number(&pair->front(), "order id")},
                              .generation = generation});
        }
    }
    if (claims.size() > max_claims_in_a_message)
        throw Invalid{"orders", fmt::format("are more than {}", max_claims_in_a_message)};
    return claims;
}

}  // namespace seckill
