#include "model/sale.hpp"

#include <algorithm>
#include <array>

namespace seckill {

std::string_view name(SaleState state) {
    constexpr std::array<std::string_view, 5> names{"not_started", "open", "paused", "sold_out", "ended"};
    return names[static_cast<std::size_t>(state)];
}

Standing standing_of(const Sale& sale, const std::optional<LiveSale>& live) {
    const bool selling = live && live->loaded();
    Standing standing{.terms = sale.terms,
                      .stock = std::max<std::int64_t>(0, selling ? *live->stock : sale.stock),
                      .now = live ? live->now : current_time()};
    if (selling) {
        for (const auto* field : fields_in_redis()) field->copy(live->terms, standing.terms);
    }
    if (sale.retired || standing.now >= standing.terms.end) {
        standing.state = SaleState::ended;
    } else if (standing.terms.paused) {
        standing.state = SaleState::paused;
    } else if (standing.now < standing.terms.begin) {
        standing.state = SaleState::not_started;
    } else if (standing.stock <= 0) {
        standing.state = SaleState::sold_out;
    }
    return standing;
}

}  // namespace seckill
