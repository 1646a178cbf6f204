#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "journal/stores.hpp"
#include "model/buyer.hpp"

// Messages that a writer could not read, or that were another installation's, and that it moved to a queue of
// their own. Looking at a message hides it from others, so these functions take turns.
namespace seckill::carry {

struct Parked {
    std::string body;
    /// Why it would not be stored here; nothing if it would.
    std::optional<std::string> fault;
};

struct Sifted {
    std::int64_t taken = 0;
    std::int64_t left = 0;
};

/// The installation whose messages are meant, if it is not this one.
using From = std::optional<std::int64_t>;

void for_parked(Stores& stores, const std::function<void(const Parked&)>& visit);

/// Queues again, as this installation's, those that can be read now. The others stay, since they would only
/// be parked again.
Sifted replay_parked(Stores& stores, From from = {});

/// Deletes this installation's that cannot be read, or all of the other's.
Sifted discard_parked(Stores& stores, From from = {});

/// Replaces this installation's that name the buyer. Those of another are its own orders, and stay as they
/// are.
void rename_in_parked(Stores& stores, const Buyer& buyer, BuyerId alias);

}  // namespace seckill::carry
