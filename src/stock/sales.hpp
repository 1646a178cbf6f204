#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/sale.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

void add_inspection(redis::Request& request, const Keys& keys, domain::SaleId sale);
/// Nothing if Redis did not answer.
std::optional<domain::LiveSale> read_inspection(const redis::Reply& reply);

domain::LiveSale inspect(Connection& redis, domain::SaleId sale);
std::vector<std::optional<domain::LiveSale>> try_inspect(Connection& redis,
                                                         std::span<const domain::Sale> sales);

/// Tells the relays of these sales. It must come before they open.
void enlist(Connection& redis, std::span<const domain::SaleId> sales);
std::vector<domain::SaleId> listed_sales(Connection& redis);

/// The fields and values of the sale's hash.
std::vector<std::string> fields_of(const domain::Sale& sale, bool shared);

/// Opens a sale that never was open. False if it already has orders, which takes a rebuild.
[[nodiscard]] bool load(Connection& redis, const domain::Sale& sale, bool shared);

/// Applies the sale's window and pause.
void configure(Connection& redis, const domain::Sale& sale);

/// Offers a total as the sale's latest version, and returns the total that Redis has then; nothing if it is
/// not loaded.
std::optional<std::int64_t> restock(Connection& redis, const domain::Sale& sale, std::int64_t total);

/// False if the release is still owed, because the sale is not loaded.
[[nodiscard]] bool release(Connection& redis, domain::SaleId sale, std::span<const domain::Holder> orders);

void remove(Connection& redis, domain::SaleId sale);

}  // namespace seckill::stock
