#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "login/bans.hpp"
#include "model/line.hpp"
#include "model/order.hpp"

namespace seckill::buyers {

struct EntryInSale {
    SaleId sale{};
    PlacedEntry placed;
};

/// All that the service has of one buyer, oldest first.
struct Dossier {
    Buyer buyer;
    std::vector<Order> orders;
    std::vector<EntryInSale> entries;
    std::optional<login::Ban> ban;
};

/// A buyer who never came has an empty one. It reads every line that MySQL has.
Dossier look_up(Stores& stores, const Buyer& buyer);

/// Throws `Invalid` if the subject is the user id of a named buyer or a test login, which is easily copied in
/// its place.
void refuse_user_id_as_subject(Stores& stores, const Buyer& buyer);

/// Queued and rejected ones too.
std::vector<Order> all_orders_of(Stores& stores, const Buyer& buyer);
/// Of the entries that MySQL has.
std::map<SaleId, std::set<Ticket>> stored_tickets_of(Stores& stores, const Buyer& buyer);

}  // namespace seckill::buyers
