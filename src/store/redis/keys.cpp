#include "store/redis/keys.hpp"

#include <array>

#include <fmt/compile.h>

namespace seckill {

std::string Keys::of(SaleId sale, Key key) const {
    constexpr std::array<std::string_view, 7> words{"sale",   "stock",    "order",   "ids",
                                                    "outbox", "released", "activity"};
    const auto word = words[static_cast<std::size_t>(key)];
    return tagged_ ? fmt::format(FMT_COMPILE("seckill:{}:{{{}}}"), word, number(sale))
                   : fmt::format(FMT_COMPILE("seckill:{}:{}"), word, number(sale));
}

std::vector<std::string> Keys::of(SaleId sale, std::initializer_list<Key> keys) const {
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const auto key : keys) names.push_back(of(sale, key));
    return names;
}

}  // namespace seckill
