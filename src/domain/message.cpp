#include "domain/message.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include <fmt/compile.h>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "domain/denial.hpp"
#include "domain/text.hpp"

namespace seckill::domain {
namespace {

namespace json = boost::json;

std::string encode_batch(std::span<const Win> wins) {
    std::string body = R"({"version":1,"sales":[)";
    const Win* previous = nullptr;
    for (const auto& win : wins) {
        if (previous != nullptr && previous->sale == win.sale && previous->generation == win.generation) {
            body += ',';
        } else {
            if (previous != nullptr) body += "]},";
            body += fmt::format(R"({{"voucherId":{},"generation":{},"orders":[)", win.sale, win.generation);
        }
        fmt::format_to(std::back_inserter(body), FMT_COMPILE(R"(["{}","{}"])"), number(win.order),
                       number(win.buyer));
        previous = &win;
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

std::vector<Win> decode_batch(const json::value& message) {
    if (whole_number(member(message, "version"), "version") != 1) {
        throw Invalid{"version", "is not one that this release can read"};
    }
    std::vector<Win> wins;
    for (const auto& group : list_in(message, "sales")) {
        const SaleId sale{whole_number(member(group, "voucherId"), "voucherId")};
        const auto generation = whole_number(member(group, "generation"), "generation");
        for (const auto& order : list_in(group, "orders")) {
            const auto* const pair = order.if_array();
            if (pair == nullptr || pair->size() < 2)
                throw Invalid{"orders", "must hold [order id, user id] pairs"};
            wins.push_back({.sale = sale,
                            .buyer = BuyerId{whole_number(&(*pair)[1], "user id")},
                            .order = OrderId{whole_number(&pair->front(), "order id")},
                            .generation = generation});
        }
    }
    if (wins.size() > max_message_orders)
        throw Invalid{"orders", fmt::format("are more than {}", max_message_orders)};
    return wins;
}

Win decode_hmdp(const json::value& message) {
    return {.sale = SaleId{whole_number(member(message, "voucherId"), "voucherId")},
            .buyer = BuyerId{whole_number(member(message, "userId"), "userId")},
            .order = OrderId{whole_number(member(message, "id"), "id")}};
}

}  // namespace

std::vector<std::string> encode(std::span<const Win> wins, MessageFormat format) {
    std::vector<std::string> bodies;
    if (format == MessageFormat::hmdp) {
        for (const auto& win : wins) {
            bodies.push_back(
                fmt::format(R"({{"id":{},"userId":{},"voucherId":{}}})", win.order, win.buyer, win.sale));
        }
        return bodies;
    }
    for (std::size_t at = 0; at < wins.size(); at += max_message_orders) {
        bodies.push_back(encode_batch(wins.subspan(at, std::min(max_message_orders, wins.size() - at))));
    }
    return bodies;
}

tl::expected<std::vector<Win>, std::string> decode(std::string_view body) {
    if (body.size() > max_message_bytes) return tl::unexpected{std::string{"it is larger than 1 MiB"}};
    json::monotonic_resource memory;
    json::error_code error;
    const auto message = json::parse(body, error, &memory);
    if (error) return tl::unexpected{"it is not JSON: " + error.message()};
    try {
        if (member(message, "version") != nullptr) return decode_batch(message);
        return std::vector{decode_hmdp(message)};
    } catch (const Invalid& invalid) {
        return tl::unexpected{std::string{invalid.what()}};
    }
}

}  // namespace seckill::domain
