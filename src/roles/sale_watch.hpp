#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <stop_token>
#include <vector>

#include "model/sale.hpp"
#include "reconcile/rebuild.hpp"
#include "store/stores.hpp"

namespace seckill::roles {

/// Compares every sale's figures in Redis and MySQL, and acts on what it finds.
class SaleWatch {
public:
    explicit SaleWatch(Stores& stores) : stores_{stores} {}
    SaleWatch(const SaleWatch&) = delete;
    /// Zeroes the metrics, which the next keeper reports.
    ~SaleWatch();

    void sweep(const std::stop_token& stop);
    /// How long to rest after a sweep. Each sale costs Redis a script call, which buyers have to wait for.
    [[nodiscard]] std::chrono::milliseconds pause() const;

private:
    /// Redis has sold more of a sale than MySQL has stored.
    struct Gap {
        /// Since when, or when its holders were last searched for lost wins.
        Clock::time_point searched;
        /// MySQL has all that was won by `mark_time` once its stock is down to `mark_stock`.
        Clock::time_point mark_time;
        std::int64_t mark_stock = 0;
        std::int64_t last_stock = 0;
        std::int64_t units = 0;
    };

    void examine(const Sale& sale, const LiveSale& live, const std::stop_token& stop);
    Gap follow_gap(const Sale& sale, std::int64_t redis_stock) const;
    void close_gap(const Sale& sale, const LiveSale& live, const Gap& gap, const std::stop_token& stop);
    void publish_figures(std::int64_t outbox_entries);

    Stores& stores_;
    std::map<SaleId, Gap> gaps_;
    std::map<SaleId, Gap> earlier_gaps_;
    std::vector<reconcile::RebuildOrder> rebuilds_;
    std::int64_t sales_seen_ = 0;
};

}  // namespace seckill::roles
