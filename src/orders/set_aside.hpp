#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "journal/stores.hpp"
#include "model/claim.hpp"

// Wins whose row MySQL refuses, such as a user id too large for the shop's column. They keep their units, and
// block no other order.
namespace seckill::orders {

struct SetAside {
    Claim claim;
    std::string cause;
    Instant since;
};

/// In the transaction that failed to store them.
void set_aside(Transaction& transaction, std::span<const SetAside> refused);

/// By order id; those of one sale if it is given.
std::vector<SetAside> find_set_aside(Reader& mysql, std::optional<SaleId> sale, OrderId after,
                                     std::size_t limit);
std::vector<Claim> all_set_aside(Reader& mysql, SaleId sale);
std::int64_t count_set_aside(Reader& mysql);
std::map<SaleId, std::int64_t> set_aside_units(Reader& mysql);

/// Offers the next page after `after` to MySQL again, and returns where the next call should go on.
OrderId retry_set_aside(Stores& stores, OrderId after);

}  // namespace seckill::orders
