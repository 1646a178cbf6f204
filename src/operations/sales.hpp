#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "domain/denial.hpp"
#include "domain/sale.hpp"
#include "operations/stores.hpp"
#include "records/requests.hpp"

namespace seckill::operations {

/// With terms it is a sale, and open for buying on return unless Redis failed: then the keeper loads it.
domain::Answer<domain::SaleId> create_voucher(Stores& stores, const domain::Voucher& voucher,
                                              const std::optional<domain::Terms>& terms,
                                              const std::optional<records::RequestKey>& key = {});

domain::Answer<void> edit_sale(Stores& stores, domain::SaleId id, const domain::SaleEdit& edit);

/// Locks a sale that may still be changed, in the caller's transaction.
domain::Answer<domain::Sale> lock_unretired_sale(Stores& stores, domain::SaleId id);

/// A sale as operators see it. The two sides are read one after the other, so `queued` is approximate.
struct SaleView {
    domain::Voucher voucher;
    domain::Sale sale;
    domain::Standing standing;
    bool loaded = false;
    std::int64_t outbox = 0;
    std::int64_t queued = 0;
    std::int64_t owed = 0;
    /// Only from `describe_sale`.
    std::map<domain::OrderState, std::int64_t> orders;
};

std::vector<SaleView> view_sales(Stores& stores, std::span<const domain::Sale> sales);
domain::Answer<SaleView> view_sale(Stores& stores, domain::SaleId id);
/// With its orders counted by state.
domain::Answer<SaleView> describe_sale(Stores& stores, domain::SaleId id);

}  // namespace seckill::operations
