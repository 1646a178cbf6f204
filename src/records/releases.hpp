#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "domain/ids.hpp"
#include "records/connection.hpp"

namespace seckill::records {

/// Units that MySQL has freed and Redis is owed.
struct Release {
    std::int64_t id = 0;
    domain::SaleId sale{};
    std::vector<domain::Holder> orders;
};

/// In the transaction that ends the orders.
Release owe_release(Connection& mysql, domain::SaleId sale, std::vector<domain::Holder> orders);
void settle_releases(Connection& mysql, std::span<const std::int64_t> ids);

/// In pages, oldest first; those of one sale if it is given.
void for_owed_releases(Connection& mysql, std::optional<domain::SaleId> sale,
                       const std::function<void(std::span<const Release>)>& visit);

std::map<domain::SaleId, std::int64_t> owed_units(Connection& mysql);

}  // namespace seckill::records
