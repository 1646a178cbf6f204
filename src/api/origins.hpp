#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "http/message.hpp"

namespace seckill::api {

/// The sites whose pages may call the buyers' and the open routes (CORS).
class AllowedOrigins {
public:
    AllowedOrigins() = default;
    /// Each as a browser writes it, such as `https://shop.example`; or `*` for any.
    explicit AllowedOrigins(const std::vector<std::string>& origins);

    /// The header lines that let a page of `origin` read a reply. Empty if it may not.
    [[nodiscard]] std::string_view headers_for(std::string_view origin) const;

    /// The same for a reply that a cache gives to pages of every origin: any may read it, if some may.
    [[nodiscard]] std::string_view headers_for_caches() const;

    /// The reply to a browser that asks whether a page of `origin` may call a route with these methods.
    [[nodiscard]] http::Response preflight(std::string_view origin, std::string_view methods) const;

private:
    /// Each origin with its header lines.
    std::vector<std::pair<std::string, std::string>> origins_;
};

}  // namespace seckill::api
