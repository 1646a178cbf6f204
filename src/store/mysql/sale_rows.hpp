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

/// One of the tables that have a sale's terms.
struct TableNames {
    std::string_view name;
    std::string_view alias;
    std::string_view key;
};

const TableNames& names_of(Table table);

std::optional<Sale> find_sale(Reader& mysql, SaleId id);
/// By id.
std::vector<Sale> find_sales(Reader& mysql, std::span<const SaleId> ids);
struct SaleFilter {
    /// Words that the title has, in any order, or an id.
    std::optional<std::string> text;
    std::optional<std::string> campaign;
    std::optional<std::string> sku;
};

/// Newest first.
std::vector<Sale> list_sales(Reader& mysql, const SaleFilter& filter, std::optional<SaleId> before,
                             std::size_t limit);
/// By id.
std::vector<Sale> sales_of_campaign(Reader& mysql, const std::string& campaign);
std::vector<Sale> sales_with_lines(Reader& mysql);
/// Those with a draw that is due by then, and has no seed yet or is among `also`.
std::vector<Sale> sales_to_draw(Reader& mysql, Instant by, std::span<const SaleId> also);
/// By id.
std::vector<Sale> unretired_sales_after(Reader& mysql, SaleId after, std::size_t limit);
/// In pages, by id.
void for_unretired_sales(Reader& mysql, const std::function<void(std::span<const Sale>)>& visit);

/// By id. A shop's are the newest 1,000 that are listed.
std::vector<Voucher> find_vouchers(Reader& mysql, std::span<const SaleId> ids);
std::vector<Voucher> vouchers_of_shop(Reader& mysql, ShopId shop);

/// The units in live orders.
std::int64_t count_live(Reader& mysql, const Sale& sale);

}  // namespace seckill
