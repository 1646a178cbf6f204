#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "journal/requests.hpp"
#include "journal/stores.hpp"
#include "model/buyer.hpp"
#include "model/change.hpp"
#include "model/verdict.hpp"

namespace seckill::orders {

struct ChangeRequest {
    OrderId order{};
    Instruction instruction;
    /// Set when a buyer asks, who can reach only their own orders.
    std::optional<Buyer> buyer;
    std::optional<RequestKey> key;
    /// The caller's word that the shop's own records allow the change, which a hold asks for.
    bool checked = false;

    /// Such a change needs the lock of its sale too.
    [[nodiscard]] bool frees_units() const {
        return instruction.change == Change::cancel || instruction.change == Change::refund;
    }
};

struct Changed {
    Order order;
    /// An earlier request had made this change.
    bool repeated = false;
};

/// Makes the change under the order's row lock, so that of two racing changes exactly one wins.
/// A payment that is denied is recorded as stray.
Answer<Changed> change_order(Stores& stores, const ChangeRequest& request);

/// What to do with a request that its group has left undone.
enum class Deferral : std::uint8_t {
    later_group,  ///< Its order is probably about to be stored, or is being changed by a neighbour.
    alone,        ///< `change_order` finds out what is the matter with it.
};

struct GroupFailure {
    /// `busy` or `unconfirmed`.
    Outcome outcome = Outcome::busy;
    std::string cause;
};

using GroupAnswer = std::variant<Answer<Changed>, Deferral, GroupFailure>;

/// Makes many changes, none with a `key`, in one transaction. When it returns they are durable and
/// journalled. If one of them keeps the transaction from committing, all are to be tried alone. It does not
/// throw.
std::vector<std::optional<GroupAnswer>> change_orders(Stores& stores,
                                                      std::span<const ChangeRequest> requests);

}  // namespace seckill::orders
