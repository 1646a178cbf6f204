#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"
#include "purchase/applicant.hpp"

// Looking at entries and ending them for the shop, through the same script as a buyer does.
namespace seckill::line {

struct Entrant {
    Buyer buyer;
    /// To leave only with this entry, or 0.
    Ticket ticket{};
};

struct Answered {
    /// For each entrant, their latest entry as it is now.
    std::vector<std::optional<PlacedEntry>> entries;
    /// What MySQL has once it has stored those.
    std::vector<purchase::Backing> backings;
    bool is_vouched_for = true;
};

/// `action` is to look or to leave, for at most 256 entrants. Throws while the sale is being rebuilt.
Answered ask_for(Stores& stores, const Sale& sale, purchase::Action action,
                 std::span<const Entrant> entrants);

bool are_stored(Stores& stores, std::span<const purchase::Backing> backings);
/// Throws unless that comes true within 5 s.
void await(Stores& stores, const std::function<bool()>& has_arrived);

/// Takes an entry out of its line for good, and returns it. One that has left or lost already stays as it is.
Answer<PlacedEntry> remove_entry(Stores& stores, SaleId id, Ticket ticket, std::string_view actor);

}  // namespace seckill::line
