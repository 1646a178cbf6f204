#pragma once

#include <cstdint>
#include <vector>

#include "api/access.hpp"
#include "api/origins.hpp"
#include "base/currency.hpp"
#include "base/reloadable.hpp"
#include "base/time.hpp"
#include "http/proxies.hpp"
#include "journal/known_installation.hpp"

namespace seckill::api {

enum class Language : std::uint8_t { chinese, english };

/// The settings that routes need.
struct Site {
    Zone zone;
    Currency currency;
    KnownInstallation installation;
    /// Of the messages to buyers.
    Language language = Language::chinese;
    /// A reload replaces these two, so only the event loops may read them.
    std::vector<AdminToken> tokens;
    AllowedOrigins origins;
    Published<std::vector<std::string>> webhook_names;
    http::TrustedProxies proxies;
    std::chrono::milliseconds session_ttl{};
    /// The shop's routes are served only through `admin.listen`.
    bool has_admin_port = false;
    bool demo = false;
};

}  // namespace seckill::api
