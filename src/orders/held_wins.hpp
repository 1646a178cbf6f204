#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "journal/stores.hpp"
#include "orders/rows.hpp"
#include "store/redis/holders.hpp"

namespace seckill::orders {

/// What the buyers of a batch of polls hold according to Redis, read with one script call a sale.
class HeldWins {
public:
    /// In the sale that each filter names.
    static HeldWins in_named_sales(Stores& stores, std::span<const Filter> polls);
    /// In every sale that may have a win without a row.
    static HeldWins in_active_sales(Stores& stores, std::span<const Filter> polls);
    static HeldWins in_all_sales(Stores& stores, const Filter& filter);
    static HeldWins in_sales(Stores& stores, std::span<const KeyTag> key_tags,
                             std::span<const BuyerId> buyers);

    /// Whether Redis answered for the filter's sale, or for all sales if it names none.
    [[nodiscard]] bool complete_for(const Filter& filter) const;
    /// Whether the buyer holds the filter's sale by a claim that Redis does not know.
    [[nodiscard]] bool holds_without_claim(const Filter& filter) const;
    /// Of the win that the filter's buyer holds in the filter's sale.
    [[nodiscard]] std::optional<OrderId> id_for(const Filter& filter) const;

    /// Adds the wins that fit the filter and are not among `rows` as queued orders, if Redis vouches for
    /// them.
    void add_queued(const Filter& filter, std::span<const Order> rows, std::vector<Order>& orders);
    /// Whether that has left out a win which fits, because Redis does not vouch for it.
    [[nodiscard]] bool withheld_from(const Filter& filter) const;
    /// Reads the stored orders that fit the filter, and adds the queued ones.
    std::vector<Order> with_stored_orders(const Filter& filter);
    /// For when MySQL is away, which is when wins stay queued for longest: a win that fits the filter, is
    /// fresh, and cannot have been paid or cancelled.
    std::optional<Order> untouched_win(const Filter& filter);

private:
    struct Win {
        Claim claim;
        redis::Origin origin;
    };

    explicit HeldWins(Stores& stores) : stores_{stores} {}

    void add(std::span<const KeyTag> sales, const redis::Replies& replies);
    [[nodiscard]] std::span<const Win> of(BuyerId buyer) const;
    const Sale* row_of(SaleId sale);
    /// Showing a win tells the buyer of it, which a crash or a failover must not take back.
    bool is_vouched(const Win& win);

    Stores& stores_;
    std::unordered_map<BuyerId, std::vector<Win>> wins_;
    std::set<std::pair<SaleId, BuyerId>> other_holders_;
    std::set<SaleId> answered_;
    std::set<SaleId> with_wins_;
    bool all_answered_ = true;
    std::vector<Order> withheld_;

    // These are asked for when they are first needed.
    std::optional<std::vector<Sale>> sales_;
    std::map<redis::Origin, bool> vouched_;
    std::optional<OrderId> newest_changed_;
};

}  // namespace seckill::orders
