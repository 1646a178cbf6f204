#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "journal/stores.hpp"
#include "model/ids.hpp"

// The sales of `seckill up --demo`.
namespace seckill::api {

enum class DemoKind : std::uint8_t { race, wait_list, draw, sizes };

/// Throws `Invalid`.
DemoKind parse_demo_kind(std::string_view name);

struct DemoSale {
    DemoKind kind = DemoKind::race;
    std::int64_t stock = 20;
    std::chrono::seconds pay_within{120};
    /// Counts only for a draw.
    std::chrono::seconds draws_in{300};
};

/// Opens it at once, for a week. `sizes` is a campaign of three sales, and returns the first.
SaleId create_demo_sale(Stores& stores, const DemoSale& sale);

}  // namespace seckill::api
