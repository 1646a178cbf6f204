#include "store/redis/keys.hpp"

#include <array>

#include <fmt/compile.h>

namespace seckill {

std::string Keys::of(KeyTag key_tag, Key key) const {
    constexpr std::array<std::string_view, 13> words{
        "sale",     "stock",   "order", "ids",          "outbox",   "claims",  "forfeited",
        "campaign", "entries", "line",  "line_by_size", "released", "activity"};
    const auto word = words[static_cast<std::size_t>(key)];
    if (key_tag.campaign != 0 && key == Key::campaign)
        return fmt::format(FMT_COMPILE("seckill:campaign:{{{}}}"), key_tag.campaign);
    if (key_tag.campaign != 0)
        return fmt::format(FMT_COMPILE("seckill:{}:{{{}}}:{}"), word, key_tag.campaign, number(key_tag.sale));
    return tagged_ ? fmt::format(FMT_COMPILE("seckill:{}:{{{}}}"), word, number(key_tag.sale))
                   : fmt::format(FMT_COMPILE("seckill:{}:{}"), word, number(key_tag.sale));
}

std::vector<std::string> Keys::of(KeyTag key_tag, std::initializer_list<Key> keys) const {
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const auto key : keys) names.push_back(of(key_tag, key));
    return names;
}

std::vector<std::string> Keys::up_to(KeyTag key_tag, Key last) const {
    std::vector<std::string> names(static_cast<std::size_t>(last) + 1);
    for (std::size_t at = 0; at < names.size(); ++at) names[at] = of(key_tag, static_cast<Key>(at));
    return names;
}

std::vector<std::string> Keys::staged(KeyTag key_tag) const {
    using enum Key;
    auto names = of(key_tag, {holders, order_ids, claims, entries, line, line_by_size, released});
    for (auto& name : names) name += ":staged";
    return names;
}

}  // namespace seckill
