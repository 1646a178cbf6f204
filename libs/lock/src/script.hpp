#pragma once

#include <string>
#include <string_view>

#include <seckill/redis/request.hpp>

#include "lock_scripts.hpp"

namespace seckill::lock::detail {

/// The given Lua files joined into one script. It is never destroyed, so that a `Client`
/// with static storage can use it to its end.
template <const std::string_view&... Sources>
const redis::Script& script() {
    static const auto& loaded = *new redis::Script{(std::string{} + ... + std::string{Sources})};
    return loaded;
}

template <const std::string_view&... Sources, typename... Arguments>
redis::Request call(std::initializer_list<std::string_view> keys, const Arguments&... arguments) {
    return std::move(redis::Request{}.call(script<Sources...>(), keys, arguments...));
}

}  // namespace seckill::lock::detail
