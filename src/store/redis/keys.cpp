#include "store/redis/keys.hpp"

#include <array>

#include <fmt/compile.h>

namespace seckill {

std::string Keys::of(Place place, Key key) const {
    constexpr std::array<std::string_view, 13> words{
        "sale",     "stock",   "order", "ids",          "outbox",   "claims",  "forfeited",
        "campaign", "entries", "line",  "line_by_size", "released", "activity"};
    const auto word = words[static_cast<std::size_t>(key)];
    if (place.campaign != 0 && key == Key::campaign)
        return fmt::format(FMT_COMPILE("seckill:campaign:{{{}}}"), place.campaign);
    if (place.campaign != 0)
        return fmt::format(FMT_COMPILE("seckill:{}:{{{}}}:{}"), word, place.campaign, number(place.sale));
    return tagged_ ? fmt::format(FMT_COMPILE("seckill:{}:{{{}}}"), word, number(place.sale))
                   : fmt::format(FMT_COMPILE("seckill:{}:{}"), word, number(place.sale));
}

std::vector<std::string> Keys::of(Place place, std::initializer_list<Key> keys) const {
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const auto key : keys) names.push_back(of(place, key));
    return names;
}

std::vector<std::string> Keys::up_to(Place place, Key last) const {
    std::vector<std::string> names(static_cast<std::size_t>(last) + 1);
    for (std::size_t at = 0; at < names.size(); ++at) names[at] = of(place, static_cast<Key>(at));
    return names;
}

std::vector<std::string> Keys::staged(Place place) const {
    using enum Key;
    auto names = of(place, {holders, order_ids, claims, entries, line, line_by_size, released});
    for (auto& name : names) name += ":staged";
    return names;
}

}  // namespace seckill
