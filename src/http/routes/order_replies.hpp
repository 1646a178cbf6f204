#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "http/json/envelope.hpp"
#include "http/json/views.hpp"
#include "http/routes/route.hpp"
#include "operations/change.hpp"
#include "operations/lookup.hpp"

/// What the routes about orders have in common.
namespace seckill::http {

inline std::size_t page_limit(const Fields& query) {
    return static_cast<std::size_t>(query.integer("limit", 1, 1000).value_or(100));
}

/// From `state`, `after` and `limit`.
records::OrderFilter read_order_filter(const Fields& query);

Reply order_page(const Call& call, operations::Stores& stores, const records::OrderFilter& filter);
Reply order_reply(const Call& call, const domain::Answer<domain::Order>& order);

}  // namespace seckill::http
