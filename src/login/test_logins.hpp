#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "journal/stores.hpp"
#include "model/ids.hpp"

namespace seckill::login {

/// One-hour logins of consecutive test buyers. Ids and tokens are computed, so a million take no memory.
class TestLogins {
public:
    static constexpr std::int64_t max_count = 100'000'000;
    /// Those for `testing` may buy in any sale, and the others only in a rehearsal.
    enum class Purpose : std::uint8_t { testing, drill, demo };

    TestLogins(std::int64_t count, Purpose purpose);

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] BuyerId buyer(std::int64_t index) const { return BuyerId{first_buyer_ + index}; }
    [[nodiscard]] std::string token(std::int64_t index) const { return prefix_ + std::to_string(index); }

    /// Writes them to Redis, telling `progress` how many are done.
    void create(Stores& stores, const std::function<void(std::int64_t)>& progress = {}) const;
    void remove(Stores& stores) const;
    /// Those of every drill. Returns how many.
    static std::int64_t remove_all_of_drills(Stores& stores);

private:
    std::int64_t count_;
    std::int64_t first_buyer_;
    std::string prefix_;
};

}  // namespace seckill::login
