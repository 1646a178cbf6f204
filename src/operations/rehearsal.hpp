#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "domain/ids.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// One-hour logins of consecutive test buyers. Ids and tokens are computed, so a million take no memory.
class TestLogins {
public:
    static constexpr std::int64_t max_count = 100'000'000;
    enum class Purpose : std::uint8_t { testing, drill };

    TestLogins(std::int64_t count, Purpose purpose);

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] domain::BuyerId buyer(std::int64_t index) const {
        return domain::BuyerId{first_buyer_ + index};
    }
    [[nodiscard]] std::string token(std::int64_t index) const { return prefix_ + std::to_string(index); }

    /// Writes them to Redis, telling `progress` how many are done.
    void create(Stores& stores, const std::function<void(std::int64_t)>& progress = {}) const;
    void remove(Stores& stores) const;

private:
    std::int64_t count_;
    std::int64_t first_buyer_;
    std::string prefix_;
};

/// An unlisted sale that is open for a day. A unit costs 100 fen.
domain::SaleId create_drill_sale(Stores& stores, std::int64_t stock,
                                 std::optional<std::chrono::seconds> pay_within);

struct DrillRemains {
    std::int64_t sales = 0;
    std::int64_t logins = 0;
};

/// Removes every drill's sale, orders and logins.
DrillRemains clean_drills(Stores& stores);

}  // namespace seckill::operations
