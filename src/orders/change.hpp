#pragma once

#include <optional>
#include <string>

#include "model/buyer.hpp"
#include "model/transitions.hpp"
#include "orders/rows.hpp"
#include "store/mysql/requests.hpp"
#include "store/stores.hpp"

namespace seckill::orders {

struct ChangeRequest {
    OrderId order{};
    Change change = Change::cancel;
    std::string actor;
    /// Set when a buyer asks, who can reach only their own orders.
    std::optional<Buyer> buyer;
    /// For `Change::pay`.
    Payment payment;
    std::optional<RequestKey> key;
};

/// Makes the change under the order's row lock, so that of two racing changes exactly one wins.
/// `repeated` is set if the order was in the wanted state before.
Answer<Order> change_order(Stores& stores, const ChangeRequest& request, bool* repeated = nullptr);

}  // namespace seckill::orders
