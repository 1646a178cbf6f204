#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/ids.hpp"
#include "store/mysql/connection.hpp"

namespace seckill::orders {

/// Units that MySQL has freed and Redis is owed.
struct Release {
    std::int64_t id = 0;
    SaleId sale{};
    std::vector<Holder> orders;
};

/// In the transaction that ends the orders.
Release owe_release(MySql& mysql, SaleId sale, std::vector<Holder> orders);
void settle_releases(MySql& mysql, std::span<const std::int64_t> ids);

/// In pages, oldest first; those of one sale if it is given.
void for_owed_releases(MySql& mysql, std::optional<SaleId> sale,
                       const std::function<void(std::span<const Release>)>& visit);

std::map<SaleId, std::int64_t> owed_units(MySql& mysql);

}  // namespace seckill::orders
