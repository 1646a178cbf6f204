#pragma once

#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/line.hpp"
#include "model/sale.hpp"
#include "orders/line_events.hpp"

// MySQL's side of a line: the pieces that the scripts sent, and what they add up to.
namespace seckill::line {

/// Stores each piece once, and tells the feed of its changes. One that Redis did not vouch for is dropped if
/// its sale has been rebuilt since.
void store_pieces(Stores& stores, std::span<const LinePiece> pieces,
                  orders::Arrival arrival = orders::Arrival::queued);

/// Every entry that a sale ever had, in its latest state, by ticket.
class Record {
public:
    Record(Stores& stores, SaleId sale);

    [[nodiscard]] std::vector<Entry>& entries() { return entries_; }
    /// Null if it is unknown.
    [[nodiscard]] Entry* find(Ticket ticket);

    /// Each buyer's last entry, which is the one that Redis keeps.
    [[nodiscard]] std::vector<const Entry*> latest_entries() const;

private:
    void read_pieces(Stores& stores, SaleId sale);
    void read_wins(Stores& stores, SaleId sale);
    void end_replaced_entries();

    std::vector<Entry> entries_;
    /// Those of `entries_`, which are far quicker to search.
    std::vector<Ticket> tickets_;
};

}  // namespace seckill::line
