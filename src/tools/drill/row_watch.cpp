#include "tools/drill/row_watch.hpp"

#include <utility>

#include "orders/census.hpp"

namespace seckill::cli::drill {

RowWatch::RowWatch(const StoreOptions& options, SaleId sale)
    : stores_{options}, sale_{sale}, thread_{[this](const std::stop_token& stop) { watch(stop); }} {}

void RowWatch::watch(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds interval{20};
    for (std::int64_t earlier_wins = 0; !stop.stop_requested(); std::this_thread::sleep_for(interval)) {
        // Counting costs MySQL time that the drill is measuring, so it is done only when the wins pause.
        const std::int64_t wins = wins_;
        if (std::exchange(earlier_wins, wins) != wins || rows_ >= wins) continue;
        try {
            const auto asked = std::chrono::steady_clock::now();
            std::int64_t rows = 0;
            for (const auto& [state, count] : orders::count_states(stores_.mysql, sale_)) rows += count;
            if (rows > rows_) last_growth_ = asked - started_;
            rows_ = rows;
            std::this_thread::sleep_for(
                std::min<Seconds>(std::chrono::steady_clock::now() - asked, Seconds{1}));
        } catch (const std::runtime_error&) {
            continue;  // An outage may be what is rehearsed.
        }
    }
}

}  // namespace seckill::cli::drill
