#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/order.hpp"

// An order's whole history is in its own row: up to the payment in columns, and from there on in one text. A
// copy of the row is therefore always true to itself.
namespace seckill {

std::vector<HistoryEntry> history_of(const Order& order);

/// A line of JSON for each: `[cause, state, Unix time, by, units, amount, restocks, reason, digest, request's
/// ids]`, of which the last may be missing.
std::string pack_changes(std::span<const HistoryEntry> changes);
/// Throws on any other text.
std::vector<HistoryEntry> unpack_changes(std::string_view packed);

/// Earlier releases and the Java app redeem and refund an order by setting its status alone. This gives such
/// an order the counts and the history that follow from that.
void complete_from_state(Order& order);

}  // namespace seckill
