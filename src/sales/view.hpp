#pragma once

#include <map>
#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"
#include "model/takings.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::sales {

/// A sale as operators see it. The two sides are read one after the other, so `queued` is approximate.
struct SaleView {
    Sale sale;
    Standing standing;
    bool loaded = false;
    std::int64_t outbox = 0;
    std::int64_t queued = 0;
    std::int64_t owed = 0;
    Takings takings;
    /// Only from `describe_sale`.
    std::map<OrderState, std::int64_t> orders;
};

std::vector<SaleView> view_sales(Stores& stores, std::span<const Sale> sales);
/// Newest first. A state is known only from both stores, so it is looked for page by page.
std::vector<SaleView> search_sales(Stores& stores, const SaleFilter& filter, std::optional<SaleState> state,
                                   std::optional<SaleId> before, std::size_t limit);
Answer<SaleView> view_sale(Stores& stores, SaleId id);
/// With its orders counted by state.
Answer<SaleView> describe_sale(Stores& stores, SaleId id);

}  // namespace seckill::sales
