#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "domain/sale.hpp"
#include "records/connection.hpp"

namespace seckill::records {

std::optional<domain::Sale> find_sale(Connection& mysql, domain::SaleId id);
/// By id.
std::vector<domain::Sale> find_sales(Connection& mysql, std::span<const domain::SaleId> ids);
/// Newest first.
std::vector<domain::Sale> list_sales(Connection& mysql, std::optional<domain::SaleId> before,
                                     std::size_t limit);
/// In pages, by id.
void for_unretired_sales(Connection& mysql, const std::function<void(std::span<const domain::Sale>)>& visit);

std::vector<domain::SaleId> drill_sales(Connection& mysql);
/// With its voucher and orders. For drills only.
void delete_sale(Connection& mysql, domain::SaleId id);

// What follows belongs in a transaction.

void insert_sale(Connection& mysql, domain::SaleId id, const domain::Terms& terms);

/// Locks a sale until the transaction ends, and adopts it if someone else made it.
std::optional<domain::Sale> lock_sale(Connection& mysql, domain::SaleId id);

/// Writes a locked sale back, but for its stock and window.
void update_sale(Connection& mysql, const domain::Sale& sale);
void update_window(Connection& mysql, const domain::Sale& sale);
void add_to_stock(Connection& mysql, domain::SaleId id, std::int64_t units);

struct Restock {
    std::int64_t total = 0;
    /// Missing until Redis has answered.
    std::optional<bool> applied;
};

/// These concern the sale's latest version.
void insert_restock(Connection& mysql, const domain::Sale& sale, std::int64_t delta, std::string_view actor);
void settle_restock(Connection& mysql, const domain::Sale& sale, bool applied);
Restock find_restock(Connection& mysql, domain::SaleId id, std::int64_t version);

}  // namespace seckill::records
