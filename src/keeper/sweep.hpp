#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <vector>

#include "journal/stores.hpp"
#include "keeper/agenda.hpp"
#include "keeper/rebuild.hpp"
#include "model/sale.hpp"

namespace seckill::keeper {

/// Compares the sales' figures in Redis and MySQL, and acts on what it finds.
class SaleWatch {
public:
    explicit SaleWatch(Stores& stores) : stores_{stores} {}
    SaleWatch(const SaleWatch&) = delete;
    /// Zeroes the metrics, which the next keeper reports.
    ~SaleWatch();

    void sweep();
    /// How long to rest after a sweep. Each sale costs Redis a script call, which buyers have to wait for.
    [[nodiscard]] std::chrono::milliseconds pause() const;

private:
    /// Redis has sold more of a sale than MySQL has stored.
    struct Gap {
        /// Since when, or when its holders were last searched for lost wins.
        Clock::time_point searched;
        /// MySQL has all that was won by `oldest_win` once its stock is down to `stock_when_stored`.
        Clock::time_point oldest_win;
        std::int64_t stock_when_stored = 0;
        std::int64_t last_stock = 0;
        std::int64_t units = 0;
    };

    /// What the last sweep that saw a sale knows of it.
    struct Seen {
        std::optional<Gap> gap;
        /// Beside hmdp: the stock plus the holders, which no purchase changes, and whether MySQL had the same
        /// stock.
        std::optional<std::pair<std::int64_t, bool>> figures;
        /// While MySQL lacks changes of the line: how many Redis had, and when.
        std::optional<std::pair<std::int64_t, Instant>> line_behind;
    };

    /// False if the sale needed a remedy.
    bool examine(const Sale& sale, const LiveSale& live, std::int64_t units_set_aside);
    /// Looks again under the lock, and applies the remedy. False unless that leaves nothing to do now.
    bool mend(const Sale& sale);
    void order_rebuild(const Sale& sale, std::string_view reason);
    void take_up_sales_that_are_not_loaded();
    /// Sees to it that what Redis has sold reaches MySQL.
    void follow(const Sale& sale, const LiveSale& live, std::int64_t units_set_aside);
    void follow_line(const Sale& sale, const LiveSale& live, Seen& seen);
    [[nodiscard]] Gap follow_gap(const std::optional<Gap>& before, std::int64_t mysql_stock,
                                 std::int64_t redis_stock) const;
    void search(const Sale& sale, const LiveSale& live, Gap& gap, bool first_sight);
    void publish_figures(std::int64_t outbox_entries);

    Stores& stores_;
    SaleAgenda agenda_{stores_};
    std::map<SaleId, Seen> seen_;
    std::vector<RebuildOrder> rebuilds_;
    std::vector<Sale> not_loaded_;
};

}  // namespace seckill::keeper
