#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/sale.hpp"
#include "store/redis/active_sales.hpp"

namespace seckill::keeper {

/// Chooses the sales that one sweep of the keeper examines, so that its work follows what happens in them and
/// not their number:
///
/// - those that are active, or were not at rest when last examined;
/// - those whose lines are about to be drawn, or to end;
/// - those whose rows are new or have changed, of which a page is read in each sweep;
/// - a few of the others, in turn;
/// - all, at the start and when a sale that was at rest turns out to have lost its keys, or Redis has another
/// history.
///
/// It also keeps the list of active sales true to what the keeper finds.
class SaleAgenda {
public:
    using Visit = std::function<void(std::span<const Sale>)>;

    explicit SaleAgenda(Stores& stores) : stores_{stores} {}

    /// Gives `visit` the chosen sales, in pages by id. It must call `note` for each.
    void sweep(const Visit& visit);
    /// `live` is nothing if Redis did not answer. A sale is `in_step` if it needed no remedy.
    void note(const Sale& sale, const std::optional<LiveSale>& live, bool in_step);

    /// Whether the sale exists and is not retired, as far as the sweeps have seen.
    [[nodiscard]] bool knows(SaleId sale) const { return known_.contains(sale); }
    /// In all lines.
    [[nodiscard]] std::int64_t waiting_entries() const;
    [[nodiscard]] std::size_t examined() const { return examined_.size(); }

private:
    struct Known {
        /// Of its rows in MySQL.
        std::size_t fingerprint = 0;
        /// A failover may still take its last change back.
        Clock::time_point fresh_until;
        bool at_rest = false;
        Clock::time_point rests_until = Clock::time_point::max();
        std::int64_t waiting = 0;
    };
    struct Announcement {
        std::string token;
        Clock::time_point first_seen;
    };

    void sweep_all(const Visit& visit);
    void sweep_some(const ActiveSales& active, const Visit& visit);
    void add_changed_rows(std::set<SaleId>& chosen);
    void update_list(const ActiveSales& active, Clock::time_point began);

    Stores& stores_;
    std::map<SaleId, Known> known_;
    std::map<KeyTag, Announcement> announcements_;
    SaleId rows_read_through_{-1};
    SaleId turn_through_{-1};
    bool all_wanted_ = true;
    Clock::time_point next_sweep_of_all_;

    // Of the running sweep.
    std::set<SaleId> examined_;
    std::vector<KeyTag> restless_;
};

}  // namespace seckill::keeper
