#include "domain/sale.hpp"

#include <algorithm>
#include <array>

#include "domain/denial.hpp"

namespace seckill::domain {

std::string_view name(SaleState state) {
    constexpr std::array<std::string_view, 5> names{"not_started", "open", "paused", "sold_out", "ended"};
    return names[static_cast<std::size_t>(state)];
}

Standing standing_of(const Sale& sale, const std::optional<LiveSale>& live) {
    const bool selling = live && live->loaded();
    Standing standing{.stock = std::max<std::int64_t>(0, selling ? *live->stock : sale.stock),
                      .window = selling ? live->window : sale.window,
                      .now = live ? live->now : now()};
    if (sale.retired || standing.now >= standing.window.end) {
        standing.state = SaleState::ended;
    } else if (selling ? live->paused : sale.paused) {
        standing.state = SaleState::paused;
    } else if (standing.now < standing.window.begin) {
        standing.state = SaleState::not_started;
    } else if (standing.stock <= 0) {
        standing.state = SaleState::sold_out;
    }
    return standing;
}

void check(const Window& window) {
    // A day inside TIMESTAMP's range, so that the time fits as a wall clock of any zone too.
    constexpr std::chrono::sys_days first{std::chrono::year{1970} / 1 / 3};
    constexpr std::chrono::sys_days last{std::chrono::year{2038} / 1 / 18};
    for (const auto& [field, time] :
         {std::pair{"beginTime", window.begin}, std::pair{"endTime", window.end}}) {
        if (time < first || time > last) {
            throw Invalid{field, "must be from 1970-01-03 to 2038-01-18, which is what MySQL can hold"};
        }
    }
    if (window.end <= window.begin) throw Invalid{"endTime", "must be after beginTime"};
}

}  // namespace seckill::domain
