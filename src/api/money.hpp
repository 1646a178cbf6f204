#pragma once

#include <boost/json/value.hpp>

#include "journal/stores.hpp"
#include "model/input.hpp"
#include "orders/payments.hpp"

// What the routes and the commands about money have in common.
namespace seckill::api {

/// The takings that `voucherId`, `campaign`, `from` and `to` select; with `by`, a list of them.
Answer<boost::json::value> report_takings(Stores& stores, const Input& query);

/// From `state`.
orders::StrayPayment::State read_stray_state(const Input& query);

}  // namespace seckill::api
