#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "model/feed.hpp"

namespace seckill {

/// What follows an endpoint's name in that of its webhook for the lines. No endpoint's name has a colon.
inline constexpr std::string_view line_webhook_suffix = ":line";

constexpr Feed feed_of_webhook(std::string_view name) {
    return name.ends_with(line_webhook_suffix) ? Feed::line : Feed::orders;
}

/// An endpoint of the shop that is told of every event of one feed.
struct Webhook {
    std::string name;
    std::string url;
    /// The secrets' decoded bytes. Each signs every delivery.
    std::vector<std::string> keys;
    std::string ca_file;
    std::chrono::milliseconds timeout = std::chrono::seconds{15};
    /// The most events in one delivery.
    int batch = 1000;

    bool operator==(const Webhook&) const = default;
};

}  // namespace seckill
