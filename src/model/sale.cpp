#include "model/sale.hpp"

#include <algorithm>

namespace seckill {

std::string_view name(SaleState state) {
    return sale_state_names[static_cast<std::size_t>(state)];
}

std::string to_string(KeyTag key_tag) {
    const auto sale = std::to_string(number(key_tag.sale));
    return key_tag.campaign == 0 ? sale : sale + "@" + std::to_string(key_tag.campaign);
}

std::optional<KeyTag> parse_key_tag(std::string_view text) {
    const auto mark = text.find('@');
    const auto sale = parse_id<SaleId>(text.substr(0, mark));
    const auto campaign = mark == std::string_view::npos ? 0 : parse_integer(text.substr(mark + 1));
    return sale && campaign ? std::optional{KeyTag{*sale, *campaign}} : std::nullopt;
}

Standing standing_of(const Sale& sale, const std::optional<LiveSale>& live) {
    const bool selling = live && live->loaded();
    Standing standing{.terms = sale.terms,
                      .stock = std::max<std::int64_t>(0, selling ? *live->stock : sale.stock),
                      .now = live ? live->now : current_time()};
    if (selling) {
        for (const auto* field : fields_in_redis()) field->copy(live->terms, standing.terms);
        if (live->terms.pay_value < 0)
            standing.terms.pay_value = sale.terms.pay_value;  // Release 0.1.0 wrote none.
        if (standing.terms.wait_list || live->waiting > 0) standing.waiting = live->waiting;
    }
    if (standing.terms.status != Terms::listed) {
        standing.state = SaleState::delisted;
    } else if (sale.retired || standing.now >= standing.terms.end) {
        standing.state = SaleState::ended;
    } else if (standing.terms.paused) {
        standing.state = SaleState::paused;
    } else if (standing.now < standing.terms.begin) {
        standing.state = SaleState::not_started;
    } else if (standing.terms.draw_time && !(selling ? live->drawn : sale.drawn)) {
        standing.state =
            standing.now < *standing.terms.draw_time ? SaleState::taking_entries : SaleState::drawing;
    } else if (standing.stock <= 0 || (selling && live->line_is_due)) {
        standing.state = SaleState::sold_out;
    }
    return standing;
}

}  // namespace seckill
