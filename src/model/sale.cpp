#include "model/sale.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <vector>

namespace seckill {

void count_line_changes(Sale& sale, std::int64_t first, std::int64_t last) {
    // If more are missing, the keeper copies the line from Redis in the end.
    constexpr std::size_t most_gaps = 64;
    std::vector<std::pair<std::int64_t, std::int64_t>> runs{{first, last}};
    const auto ahead = unpack_numbers(sale.line_changes_ahead);
    for (std::size_t at = 0; at + 1 < ahead.size(); at += 2) runs.emplace_back(ahead[at], ahead[at + 1]);
    std::ranges::sort(runs);

    // Pairs of a first and a last change, of which the first pair is from the beginning.
    std::vector<std::int64_t> merged{0, sale.line_changes};
    for (const auto& [from, through] : runs) {
        if (from <= merged.back() + 1) {
            merged.back() = std::max(merged.back(), through);
        } else if (merged.size() <= 2 * most_gaps) {
            merged.insert(merged.end(), {from, through});
        }
    }
    sale.line_changes = merged[1];
    sale.line_changes_ahead.clear();
    for (std::size_t at = 2; at < merged.size(); ++at) append_packed(sale.line_changes_ahead, merged[at]);
}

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
    const auto own_stock = std::max<std::int64_t>(0, selling ? *live->stock : sale.stock);
    const auto room = selling               ? own_stock - live->kept_back
                      : sale.terms.capacity ? *sale.terms.capacity - sale.taken_in_campaign
                                            : own_stock;
    Standing standing{.terms = sale.terms,
                      .stock = std::clamp<std::int64_t>(room, 0, own_stock),
                      .own_stock = own_stock,
                      .now = live ? live->now : current_time()};
    if (selling) {
        for (const auto* field : fields_in_redis()) field->copy(live->terms, standing.terms);
        if (live->terms.pay_value < 0)
            standing.terms.pay_value = sale.terms.pay_value;  // Release 0.1.0 wrote none.
        if (standing.terms.wait_list || live->waiting > 0) standing.waiting = live->waiting;
    }
    if (standing.terms.called_off || sale.terms.called_off) {
        standing.state = SaleState::called_off;
    } else if (standing.terms.status != Terms::listed) {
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
