#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "orders/change.hpp"

namespace seckill::sim {

struct World;

/// A payment provider with a ledger of its own, and the shop's calls to the service. Every call is made until
/// it has a clear answer, late, in any order, and some once more after that.
class Provider {
public:
    explicit Provider(World& world) : world_{world} {}

    /// Plans something new for an order, and usually makes that call at once.
    void trade(Stores& stores);
    /// Makes one of the calls that are due.
    void catch_up(Stores& stores);
    [[nodiscard]] bool has_calls_left() const { return !calls_.empty(); }

    /// What a shop must do after a gap in the journal: go through the provider's ledger, payment by payment.
    void reconcile(Stores& stores);
    /// When everything has come to rest.
    void check_books(Stores& stores) const;

private:
    struct Charge {
        OrderId order{};
        std::int64_t amount = 0;
        /// What the provider has not given back.
        std::int64_t held = 0;
    };

    /// What the service has confirmed of an order that is handled in parts.
    struct Units {
        std::int64_t redeemed = 0;
        std::int64_t refunded = 0;
    };

    struct Call {
        orders::ChangeRequest request;
        /// It says that a stray payment was returned, and concerns no order.
        bool returns_stray = false;
        Instant due;
        bool is_under_way = false;
        bool was_confirmed = false;
    };

    Call& plan(OrderId order, Instruction instruction);
    Call& plan_payment(const Order& order);
    Call& plan_whole_change(const Order& order);
    Call& plan_part(const Order& order);
    void plan_return_of_a_stray(Stores& stores);

    void make(Stores& stores, Call& call);
    /// Nothing if there is no clear answer.
    std::optional<bool> change_order(Stores& stores, const Call& call);
    void book(const Call& call);

    World& world_;
    std::map<std::string, Charge> ledger_;
    std::map<OrderId, Units> units_;
    std::map<SaleId, std::int64_t> written_off_;
    std::list<Call> calls_;
    int keys_ = 0;
};

}  // namespace seckill::sim
