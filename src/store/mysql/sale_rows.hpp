#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "model/sale.hpp"
#include "store/mysql/connection.hpp"

namespace seckill {

std::optional<Sale> find_sale(MySql& mysql, SaleId id);
/// By id.
std::vector<Sale> find_sales(MySql& mysql, std::span<const SaleId> ids);
struct SaleFilter {
    /// A part of the title, or an id.
    std::optional<std::string> text;
    std::optional<std::string> campaign;
    std::optional<std::string> sku;
};

/// Newest first.
std::vector<Sale> list_sales(MySql& mysql, const SaleFilter& filter, std::optional<SaleId> before,
                             std::size_t limit);
/// By id.
std::vector<Sale> sales_of_campaign(MySql& mysql, const std::string& campaign);
std::vector<Sale> sales_with_lines(MySql& mysql);
/// Those with a draw that is due by then, and has no seed yet or is among `also`.
std::vector<Sale> sales_to_draw(MySql& mysql, Instant by, std::span<const SaleId> also);
/// By id.
std::vector<Sale> unretired_sales_after(MySql& mysql, SaleId after, std::size_t limit);
/// In pages, by id.
void for_unretired_sales(MySql& mysql, const std::function<void(std::span<const Sale>)>& visit);

/// By id. A shop's are the newest 1,000 that are listed.
std::vector<Voucher> find_vouchers(MySql& mysql, std::span<const SaleId> ids);
std::vector<Voucher> vouchers_of_shop(MySql& mysql, ShopId shop);

/// The units in live orders.
std::int64_t count_live(MySql& mysql, const Sale& sale);

// What follows belongs in a transaction, and notes what it changes for the journal.

SaleId insert_voucher(MySql& mysql, const Terms& terms);
/// Makes a voucher a sale.
void insert_sale(MySql& mysql, SaleId id, const Terms& terms, std::int64_t stock);

/// Locks a sale until the transaction ends, and adopts it if someone else made it.
std::optional<Sale> lock_sale(MySql& mysql, SaleId id);
void lock_sales(MySql& mysql, const std::set<SaleId>& ids);

/// With its voucher. Orders and what follows from them are left to the caller.
void delete_sale_rows(MySql& mysql, SaleId id);

/// These write a locked sale back: its counters and flags, and some of its terms.
void update_sale(MySql& mysql, const Sale& sale);
void update_terms(MySql& mysql, const Sale& sale, std::span<const Field* const> fields);
/// Marks a sale as ruled if it has a rule.
void note_rules(MySql& mysql, Sale& sale);
void add_to_stock(MySql& mysql, std::span<const SaleId> ids, std::int64_t units);

}  // namespace seckill
