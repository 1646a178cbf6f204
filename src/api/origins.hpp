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

    [[nodiscard]] bool allows(std::string_view origin) const { return find(origin) != nullptr; }

    /// The header lines that let a page of `origin` read a reply, if it may, and that say that this varies.
    [[nodiscard]] std::string_view headers_for(std::string_view origin) const;

    /// The same for a reply that is alike for pages of every origin: any may read it, if some may.
    [[nodiscard]] std::string_view headers_for_any() const;

    /// The reply to a browser that asks whether a page of `origin` may call a route with these methods.
    [[nodiscard]] http::Response preflight(std::string_view origin, std::string_view methods) const;

private:
    [[nodiscard]] const std::string* find(std::string_view origin) const;

    /// Each origin with its header lines.
    std::vector<std::pair<std::string, std::string>> origins_;
};

}  // namespace seckill::api
