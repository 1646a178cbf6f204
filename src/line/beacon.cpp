#include "line/beacon.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>

#include "model/beacon_signature.hpp"
#include "model/draw.hpp"

namespace seckill::line {
namespace {

std::optional<boost::json::value> ask_relay(HttpClient& client, const std::string& relay,
                                            const std::string& path) {
    if (relay.empty())
        throw std::runtime_error{"the draw waits for a round of the beacon, but draw.beacon is not set"};
    const auto reply = client.send({.url = fmt::format("{}/{}/{}", relay, beacon_chain, path),
                                    .timeout = std::chrono::seconds{3},
                                    .most_reply_bytes = 16'384});
    if (!reply) throw std::runtime_error{"draw.beacon: " + reply.error()};
    if (reply->status == 404 || reply->status == 425) return std::nullopt;
    if (reply->status != 200) throw std::runtime_error{fmt::format("draw.beacon answered {}", reply->status)};
    return boost::json::parse(reply->body);
}

}  // namespace

Beacon::Beacon(std::string relay) : relay_{std::move(relay)} {
    while (relay_.ends_with('/')) relay_.pop_back();
}

std::int64_t Beacon::first_round_from(Instant time) {
    const auto info = ask_relay(client_, relay_, "info");
    if (!info) throw std::runtime_error{"draw.beacon does not serve drand's quicknet"};
    const auto period = info->at("period").as_int64();
    if (period < 1) throw std::runtime_error{"draw.beacon names no period"};
    // Round r is due at genesis + (r - 1) * period.
    const auto since_genesis = std::chrono::ceil<std::chrono::seconds>(time).time_since_epoch().count() -
                               info->at("genesis_time").as_int64();
    return 1 + (std::max<std::int64_t>(since_genesis, 0) + period - 1) / period;
}

std::optional<std::string> Beacon::signature_of(std::int64_t round) {
    const auto reply = ask_relay(client_, relay_, fmt::format("public/{}", round));
    if (!reply) return std::nullopt;
    const auto bytes = from_hex(reply->at("signature").as_string());
    const auto* const randomness = reply->as_object().if_contains("randomness");
    if (reply->at("round") != round || !could_be_beacon_signature(to_hex(bytes)) ||
        (randomness != nullptr && randomness->as_string() != to_hex(sha256(bytes))))
        throw std::runtime_error{fmt::format("draw.beacon's answer is not round {}", round)};
    return to_hex(bytes);
}

}  // namespace seckill::line
