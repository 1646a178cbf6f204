#pragma once

#include <set>
#include <span>
#include <vector>

#include "orders/rows.hpp"

// Reading the orders of a whole batch of requests in one statement. Rejected orders take a second one.
namespace seckill::orders {

enum class Rejected : std::uint8_t { read, skip };

class OrdersById {
public:
    OrdersById() = default;
    OrdersById(Reader& mysql, std::span<const OrderId> ids, Rejected rejected = Rejected::read);
    explicit OrdersById(std::vector<Order> orders);

    /// The order with the filter's id that fits the filter, or null. A stored one goes before a rejected one.
    [[nodiscard]] const Order* find(const Filter& filter) const;
    [[nodiscard]] std::span<const Order> all() const { return orders_; }

private:
    std::vector<Order> orders_;
};

class OrdersOfBuyers {
public:
    OrdersOfBuyers() = default;
    /// Those in `sales`, or in any sale if that is empty.
    OrdersOfBuyers(Reader& mysql, std::set<BuyerId> buyers, const std::set<SaleId>& sales);

    /// False for a buyer with so many orders that they must be read in pages.
    [[nodiscard]] bool has_all_of(BuyerId buyer) const { return !left_out_.contains(buyer); }
    [[nodiscard]] std::span<const Order> of(BuyerId buyer) const;

private:
    std::vector<Order> orders_;
    std::set<BuyerId> left_out_;
};

}  // namespace seckill::orders
