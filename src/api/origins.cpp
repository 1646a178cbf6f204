#include "api/origins.hpp"

#include <fmt/core.h>

#include "api/envelope.hpp"
#include "base/log.hpp"

namespace seckill::api {

AllowedOrigins::AllowedOrigins(const std::vector<std::string>& origins) {
    for (const auto& origin : origins) {
        origins_.emplace_back(origin, fmt::format("Access-Control-Allow-Origin: {}\r\nVary: Origin\r\n"
                                                  "Access-Control-Expose-Headers: Date, Retry-After, "
                                                  "WWW-Authenticate, X-Request-Id, traceparent\r\n",
                                                  origin));
    }
}

const std::string* AllowedOrigins::find(std::string_view origin) const {
    if (origin.empty()) return nullptr;
    for (const auto& [allowed, headers] : origins_) {
        if (allowed == origin || allowed == "*") return &headers;
    }
    return nullptr;
}

std::string_view AllowedOrigins::headers_for(std::string_view origin) const {
    if (const auto* const headers = find(origin)) return *headers;
    return origins_.empty() ? "" : "Vary: Origin\r\n";
}

std::string_view AllowedOrigins::headers_for_any() const {
    return origins_.empty()
               ? ""
               : "Access-Control-Allow-Origin: *\r\nAccess-Control-Expose-Headers: Date, ETag\r\n";
}

http::Response AllowedOrigins::preflight(std::string_view origin, std::string_view methods) const {
    if (!allows(origin)) {
        log::warn("origin_refused", {{"origin", origin}});
        return failure(403, "origin_not_allowed", "The page's origin is not in http.allowed_origins");
    }
    // The star does not cover Authorization. Two hours is the longest that Chromium remembers the answer.
    return {.status = 204,
            .headers = fmt::format("{}Access-Control-Allow-Methods: {}\r\n"
                                   "Access-Control-Allow-Headers: Authorization, Content-Type, *\r\n"
                                   "Access-Control-Max-Age: 7200\r\n",
                                   headers_for(origin), methods)};
}

}  // namespace seckill::api
