#include "base/environment.hpp"

#include <thread>

#include "base/crypto.hpp"

namespace seckill {
namespace {

class Machine final : public Environment {
public:
    [[nodiscard]] Instant now() const override { return current_time(); }
    [[nodiscard]] Clock::time_point steady_now() const override { return Clock::now(); }
    void sleep(std::chrono::milliseconds length) override { std::this_thread::sleep_for(length); }
    std::string random_hex(std::size_t bytes) override { return seckill::random_hex(bytes); }
};

}  // namespace

std::int64_t Environment::random_number() {
    return static_cast<std::int64_t>(std::stoull(random_hex(8), nullptr, 16) >> 1U | 1U);
}

Environment& this_machine() {
    static Machine machine;
    return machine;
}

}  // namespace seckill
