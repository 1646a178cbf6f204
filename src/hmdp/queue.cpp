#include "hmdp/queue.hpp"

#include <limits>

#include <fmt/core.h>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "base/invalid.hpp"

namespace seckill::hmdp {
namespace {

constexpr std::int64_t latest_sku = std::numeric_limits<std::int32_t>::max();

std::vector<std::string> one_message_each(std::span<const Claim> claims) {
    std::vector<std::string> bodies;
    for (const auto& claim : claims) {
        // The Java app's message has no room for details, so a claim that has any goes in one of ours.
        bodies.push_back(!claim.is_plain() ? to_messages({&claim, 1}).front()
                                           : fmt::format(R"({{"id":{},"userId":{},"voucherId":{}}})",
                                                         claim.order, claim.buyer, claim.sale));
    }
    return bodies;
}

}  // namespace

// Declared exactly as the Java app does: other arguments would be refused.
const rabbitmq::Format queue_format{.route = {.queue = "seckillQueue",
                                              .exchange = "seckillExchange",
                                              .binding = "seckill.#",
                                              .routing_key = "seckill.message",
                                              .content_type = "text/plain",
                                              .quorum = false},
                                    .prefetch = 2000,
                                    .encode = one_message_each};

tl::expected<Cargo, std::string> decode_either_format(std::string_view body) {
    if (body.size() > max_message_bytes) return tl::unexpected{std::string{"it is larger than 1 MiB"}};
    boost::json::monotonic_resource memory;
    boost::json::error_code error;
    const auto message = boost::json::parse(body, error, &memory);
    if (error) return tl::unexpected{"it is not JSON: " + error.message()};
    try {
        if (message.is_object() && message.get_object().contains("version")) return read_message(message);
        return Cargo{{Claim{.sale = SaleId{number_in_message(message, "voucherId")},
                            .buyer = BuyerId{number_in_message(message, "userId")},
                            .order = OrderId{number_in_message(message, "id")},
                            .sku_number = latest_sku}}};
    } catch (const Invalid& invalid) {
        return tl::unexpected{std::string{invalid.what()}};
    }
}

}  // namespace seckill::hmdp
