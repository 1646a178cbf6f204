#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "settings/settings.hpp"

namespace seckill::cli::up {

inline Settings::Endpoint loopback(std::uint16_t port) {
    return {.host = "127.0.0.1", .port = port};
}

/// Why a server could not listen there now, if there is a reason.
std::error_code obstacle_to_listening(const Settings::Endpoint& endpoint);

/// A free loopback port that no outgoing connection can take while its server restarts.
std::uint16_t free_port();

/// Connects, sends `request`, and returns the first bytes that come back soon; otherwise nothing.
std::string first_answer(const Settings::Endpoint& endpoint, std::string_view request);

}  // namespace seckill::cli::up
