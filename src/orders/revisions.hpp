#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "journal/transaction.hpp"
#include "model/change.hpp"
#include "model/sale.hpp"
#include "orders/owed.hpp"

// The one way in which a change of stored orders is written.
namespace seckill::orders {

/// Nothing for a voucher that is no sale.
using LockedSales = std::map<SaleId, std::optional<Sale>>;

/// A locked order, which must outlive this, and what model/change.hpp has made of it.
struct Revision {
    const Order& before;
    Order after;
    RequestIds request;
};

/// Writes the orders with their events and their takings. Units that they free go back to MySQL's stock, for
/// which their sale must be among `sales`. Returns what Redis is then owed.
std::vector<Release> save(Transaction& transaction, std::span<const Revision> revisions, LockedSales sales);

/// Locks orders of one locked sale and makes the same change to each, except those that it does not apply to.
std::vector<Release> change_all(Transaction& transaction, const Sale& sale, std::span<const OrderId> ids,
                                Change change);

}  // namespace seckill::orders
