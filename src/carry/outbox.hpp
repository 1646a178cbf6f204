#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/claim.hpp"
#include "store/redis/connection.hpp"

namespace seckill::carry {

/// The active sales come with a few others, so that in time every outbox is looked at.
enum class Sweep : std::uint8_t { all_sales, active_sales };

/// The oldest entries of some sales' outboxes.
struct Collection {
    struct Part {
        KeyTag sale;
        std::vector<std::string> entry_ids;
    };

    std::vector<Part> parts;
    Cargo cargo;
    /// The text of entries that admit.lua did not write.
    std::vector<std::string> unreadable;
    /// Some outbox had more entries than were read.
    bool partial = false;
    /// Redis does not vouch for some of them, so their buyers hear nothing until they are stored.
    bool buyers_wait = false;
};

/// Listed sales whose outbox is not empty.
std::vector<KeyTag> sales_with_wins(Redis& redis, Sweep sweep);

/// Reads at most `entries` entries or one a sale. A sale whose
/// master does not answer is left out, so that it holds up no other.
Collection collect(Redis& redis, std::span<const KeyTag> sales, std::size_t entries);

/// Deletes the entries. If that fails they are published again, which does no harm.
void discard(Redis& redis, const Collection& collection);

}  // namespace seckill::carry
