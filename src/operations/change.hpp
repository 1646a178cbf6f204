#pragma once

#include <optional>
#include <string>

#include "domain/transitions.hpp"
#include "operations/stores.hpp"
#include "records/orders.hpp"
#include "records/requests.hpp"

namespace seckill::operations {

struct ChangeRequest {
    domain::OrderId order{};
    domain::Change change = domain::Change::cancel;
    std::string actor;
    /// Set when a buyer asks, who can reach only their own orders.
    std::optional<domain::BuyerId> buyer;
    /// For `Change::pay`.
    records::Payment payment;
    std::optional<records::RequestKey> key;
};

/// Makes the change under the order's row lock, so that of two racing changes exactly one wins.
domain::Answer<domain::Order> change_order(Stores& stores, const ChangeRequest& request);

}  // namespace seckill::operations
