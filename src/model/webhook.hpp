#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace seckill {

/// An endpoint of the shop that is told of every event.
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
