#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <stop_token>
#include <thread>

#include "journal/stores.hpp"
#include "tools/drill/tally.hpp"

namespace seckill::cli::drill {

/// Notices when MySQL has caught up with the wins, which may be long before the last loser is answered.
class RowWatch {
public:
    RowWatch(const StoreOptions& options, SaleId sale);

    void count_win() { ++wins_; }

    [[nodiscard]] std::int64_t rows() const { return rows_; }
    /// From this watch's start until `rows` was first seen.
    [[nodiscard]] Seconds last_growth() const { return last_growth_; }

private:
    void watch(const std::stop_token& stop);

    Stores stores_;
    SaleId sale_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::atomic<std::int64_t> wins_ = 0;
    std::atomic<std::int64_t> rows_ = 0;
    std::atomic<Seconds> last_growth_{};
    std::jthread thread_;
};

}  // namespace seckill::cli::drill
