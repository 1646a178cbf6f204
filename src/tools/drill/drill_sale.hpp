#pragma once

#include "journal/stores.hpp"
#include "tools/drill/options.hpp"

namespace seckill::cli::drill {

enum class SaleKind : std::uint8_t { race, wait_list, draw };

std::string_view name_of(SaleKind kind);
std::string_view json_name_of(SaleKind kind);

/// A sale that no shop lists and no real buyer can win, open for a day. A unit costs 100. A draw takes
/// entries until `draw_now`.
SaleId create_drill_sale(Stores& stores, const Options& options, SaleKind kind);
void draw_now(Stores& stores, SaleId sale);

/// With their orders, but for a sale in which a real buyer has one. Returns how many sales.
std::int64_t remove_drill_sales(Stores& stores);

}  // namespace seckill::cli::drill
