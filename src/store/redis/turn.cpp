#include "store/redis/turn.hpp"

#include "base/crypto.hpp"
#include "base/threads.hpp"
#include "store_lua.hpp"

namespace seckill {

Turn::Turn(Redis& redis, std::string_view key, std::chrono::milliseconds length)
    : redis_{redis}, key_{key}, length_{length}, taker_{random_hex()} {}

Turn::~Turn() {
    if (mine_) try_and_log("turn_not_given_up", [this] { ask({}); });
}

bool Turn::take() {
    constexpr std::chrono::milliseconds between_tries{200};
    if (const auto now = Clock::now(); now - asked_ > (mine_ ? length_ / 3 : between_tries)) {
        asked_ = now;
        mine_ = true;  // A caller that goes ahead without an answer is not made to wait for one each time.
        mine_ = ask(length_);
    }
    return mine_;
}

bool Turn::ask(std::chrono::milliseconds length) {
    static const redis::Script script{lua::turn_lua};
    return redis_.call(script, {key_}, taker_, length.count()).integer() == 1;
}

}  // namespace seckill
