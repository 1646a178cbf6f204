#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/claim.hpp"

// Erasing a buyer gives their orders and entries a random user id, the alias, and no subject. What is kept
// of that names only those orders and entries. So it says nothing of who the buyer was, and is still enough
// to erase them again from an old dump or a late message.
namespace seckill {

/// Aliases lie among the ids of hashes, where no buyer is without a subject.
BuyerId alias_from(std::int64_t random_number);
bool is_erased(BuyerId id, std::string_view subject);

class Erased {
public:
    struct Item {
        /// 0 for a ban.
        SaleId sale{};
        BuyerId alias{};
    };

    /// By the id of an order or a ban, or by an entry's ticket.
    std::map<std::int64_t, Item> items;

    [[nodiscard]] std::optional<BuyerId> alias_of(std::int64_t reference) const;

    void rename(Claim& claim) const;
    void rename(Entry& entry) const;

    // Each of these returns the packed text with its buyers renamed.

    [[nodiscard]] std::string in_entries(std::string_view packed) const;
    [[nodiscard]] std::string in_holders(std::string_view packed) const;
    [[nodiscard]] std::string in_order_events(std::string_view packed) const;
    [[nodiscard]] std::string in_line_events(std::string_view packed) const;
};

/// An order's later changes without their reasons and requests' ids, in which callers may have named the
/// buyer.
std::string without_free_text(std::string_view packed_changes);

}  // namespace seckill
