#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace seckill::api {

/// Who may call a route. Those from `read` on need an admin token. `one_order` is no scope, but comes with
/// `read` and with `redeem`.
enum class Access : std::uint8_t { anyone, buyer, read, orders, sales, sessions, metrics, redeem, one_order };

std::string_view name(Access access);

class AdminToken {
public:
    /// Every scope but `metrics` and `redeem` includes `read`, which includes `metrics`, and `orders`
    /// includes `redeem`. Throws std::invalid_argument for an unknown scope.
    AdminToken(std::string name, std::string_view secret, const std::vector<std::string>& scopes);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool allows(Access scope) const;

    /// The token in an `Authorization: Bearer` header, or null.
    static const AdminToken* find(std::span<const AdminToken> tokens, std::string_view authorization);

private:
    std::string name_;
    /// Digests are compared, so that not even the length shows in the time it takes.
    std::string digest_;
    std::vector<Access> scopes_;
};

}  // namespace seckill::api
