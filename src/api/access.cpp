#include "api/access.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace seckill::api {

std::string_view name(Access access) {
    constexpr std::array<std::string_view, 9> names{"anyone",   "buyer",   "read",   "orders",        "sales",
                                                    "sessions", "metrics", "redeem", "read or redeem"};
    return names[static_cast<std::size_t>(access)];
}

AdminToken::AdminToken(std::string name, std::string_view secret, const std::vector<std::string>& scopes)
    : name_{std::move(name)}, digest_{sha256(secret)} {
    constexpr std::array known{Access::read,     Access::orders,  Access::sales,
                               Access::sessions, Access::metrics, Access::redeem};
    for (const auto& scope : scopes) {
        const auto* const found = std::ranges::find(known, scope, api::name);
        if (found == known.end()) throw std::invalid_argument{"unknown scope " + printable(scope)};
        scopes_.push_back(*found);
        if (*found == Access::orders) scopes_.push_back(Access::redeem);
        if (*found != Access::metrics) scopes_.push_back(Access::one_order);
        if (*found != Access::metrics && *found != Access::redeem)
            scopes_.insert(scopes_.end(), {Access::read, Access::metrics});
    }
}

bool AdminToken::allows(Access scope) const {
    return std::ranges::find(scopes_, scope) != scopes_.end();
}

const AdminToken* AdminToken::find(std::span<const AdminToken> tokens, std::string_view authorization) {
    const auto secret = bearer_token(authorization);
    if (!secret) return nullptr;
    const auto digest = sha256(*secret);
    const auto found =
        std::ranges::find_if(tokens, [&](const auto& token) { return same_secret(token.digest_, digest); });
    return found == tokens.end() ? nullptr : &*found;
}

}  // namespace seckill::api
