#include "api/sale_filter.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace seckill::api {

SaleFilter read_sale_filter(const Input& query) {
    const auto trimmed = [&](std::string_view field) {
        const auto text = query.text(field, 255);
        return text ? std::optional{std::string{trim(*text)}} : std::nullopt;
    };
    return {.text = trimmed("q"), .campaign = trimmed("campaign"), .sku = trimmed("sku")};
}

std::optional<SaleState> read_sale_state(const Input& query) {
    const auto state = query.text("state", 1000);
    if (!state) return std::nullopt;
    const auto* const found = std::ranges::find(sale_state_names, *state);
    if (found == sale_state_names.end())
        throw Invalid{"state", fmt::format("must be one of {}", fmt::join(sale_state_names, ", "))};
    return static_cast<SaleState>(found - sale_state_names.begin());
}

}  // namespace seckill::api
