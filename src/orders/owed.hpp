#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "journal/transaction.hpp"
#include "model/claim.hpp"
#include "model/sale.hpp"

namespace seckill::orders {

/// Units that MySQL has freed and Redis is owed.
struct Release {
    std::int64_t id = 0;
    KeyTag key_tag;
    std::vector<Holder> orders;
    /// The buyers let the orders go, which a sale may hold against them.
    bool forfeits = true;
    /// The units that each order still has.
    std::int64_t kept = 0;
    /// Otherwise the units are written off.
    bool restocks = true;
    /// What each order had kept after an earlier release, which Redis must make first. 0 if there was none.
    std::int64_t kept_before = 0;
};

/// In the transaction that frees the units. `units` are those that go back on sale.
Release owe_release(Transaction& transaction, Release release, std::int64_t units);
void forget_releases(Transaction& transaction, std::span<const std::int64_t> ids);

/// In pages, oldest first; those of one sale if it is given.
void for_owed_releases(Reader& mysql, std::optional<SaleId> sale,
                       const std::function<void(std::span<const Release>)>& visit);

std::map<SaleId, std::int64_t> owed_units(Reader& mysql);

}  // namespace seckill::orders
