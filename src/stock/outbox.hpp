#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/ids.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

/// The oldest entries of some sales' outboxes.
struct Collection {
    struct Part {
        domain::SaleId sale{};
        std::vector<std::string> entry_ids;
    };

    std::vector<Part> parts;
    std::vector<domain::Win> wins;
    /// The text of entries that admit.lua did not write.
    std::vector<std::string> unreadable;
    /// Some outbox had more entries than were read.
    bool partial = false;
};

/// Listed sales whose outbox is not empty.
std::vector<domain::SaleId> sales_with_wins(Connection& redis);

/// Reads at most `entries` entries or one a sale, and only what the required replicas have. A sale whose
/// master does not answer is left out, so that it holds up no other.
Collection collect(Connection& redis, std::span<const domain::SaleId> sales, std::size_t entries);

/// Deletes the entries. If that fails they are published again, which does no harm.
void discard(Connection& redis, const Collection& collection);

/// False while another relay has the turn. A length of 0 gives it up.
bool take_relay_turn(Connection& redis, std::string_view relay, std::chrono::milliseconds length);

}  // namespace seckill::stock
