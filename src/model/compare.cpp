#include "model/compare.hpp"

#include <algorithm>

namespace seckill {
namespace {

std::string_view reason_for(RebuildCause cause) {
    switch (cause) {
        case RebuildCause::went_back:
            return "MySQL went back";
        case RebuildCause::freed_in_campaign:
            return "an order ended in a retired sale of its campaign";
        case RebuildCause::erasure:
        case RebuildCause::erasures:
            return "its keys may still name a buyer who was erased";
        default:
            return "an order was rejected, or a win or an entry came late";
    }
}

bool nothing_is_on_its_way(const Sale& sale, const LiveSale& live) {
    return live.outbox == 0 && !sale.target_total && live.stock.value_or(sale.stock) == sale.stock;
}

bool is_due_to_retire(const Sale& sale, const LiveSale& live, const Circumstances& circumstances) {
    // The Java app ignores the window, and cannot sell without the keys.
    if (circumstances.beside_hmdp && !sale.ruled) return false;
    const auto long_ago = live.now - circumstances.retain;
    return nothing_is_on_its_way(sale, live) && live.waiting == 0 && live.line_changes <= sale.line_changes &&
           !circumstances.end_was_edited && sale.terms.end <= long_ago &&
           (!live.known || live.terms.end <= long_ago);
}

/// For a sale that Redis has loaded.
void compare_figures(const Sale& sale, const LiveSale& live, std::vector<Finding>& found) {
    const auto rebuild_if = [&](bool applies, std::string_view reason,
                                std::string_view kind = "needs_rebuild") {
        if (applies) found.push_back({Remedy::rebuild, reason, kind});
    };
    rebuild_if(sale.needs_rebuild != RebuildCause::none, reason_for(sale.needs_rebuild));
    rebuild_if(live.generation != std::max<std::int64_t>(sale.generation, 1), "Redis has another generation");
    if (sale.target_total) {
        found.push_back({Remedy::finish_restock, "a restock has not reached Redis"});
    } else {
        rebuild_if(live.total != sale.total_in_redis() || live.restock_number != sale.restock_number,
                   "Redis has another total", "total");
        rebuild_if(*live.stock > sale.stock, "Redis offers more than MySQL can store", {});
    }
    rebuild_if(
        live.consistent() && live.counted_in_campaign && live.counted_in_campaign != live.total - *live.stock,
        "its campaign counts other units than it has sold", "campaign_count");
    rebuild_if(live.line_changes < sale.line_changes, "Redis lacks changes of the line");
    rebuild_if(live.edit_number > sale.edit_number, "Redis has edits that MySQL lacks", "settings");
}

/// An old copy of Redis can have a pause that a resume has ended since.
bool is_paused_in_redis(const Sale& sale, const LiveSale& live) {
    return live.paused_at > sale.resumed_at;
}

void compare_terms(const Sale& sale, const LiveSale& live, const Circumstances& circumstances,
                   std::vector<Finding>& found) {
    // Leaving the Java app forgets its queued wins, so that waits until there are none.
    if (live.beside_hmdp != (circumstances.beside_hmdp && !sale.ruled) &&
        (circumstances.beside_hmdp || nothing_is_on_its_way(sale, live)))
        found.push_back({Remedy::rebuild, "shop.shared changed"});

    auto terms = sale.terms;
    terms.paused = terms.paused || is_paused_in_redis(sale, live);  // A pause reaches Redis first.
    if (!same_in_redis(standing_of(sale, live).terms, terms) || live.sku_number < sale.sku_number) {
        found.push_back({Remedy::configure, "Redis has other terms than MySQL", "settings"});
    } else if (live.edit_number < sale.edit_number || live.terms.pay_value != terms.pay_value ||
               (sale.use != Use::real && live.use != sale.use) ||
               live.ruled != (sale.ruled || first_rule(terms) != nullptr)) {
        found.push_back({Remedy::configure, "Redis lacks a field of the sale"});
    }
}

/// During a hold MySQL may lack orders, so no sale that was ever open is made from it, and no keys are
/// deleted.
bool must_wait_for_end_of_hold(Remedy remedy, const Circumstances& circumstances) {
    return remedy == Remedy::rebuild || remedy == Remedy::retire || remedy == Remedy::hold ||
           (remedy == Remedy::load && !circumstances.is_newer_than_loss);
}

}  // namespace

std::vector<Finding> findings(const Sale& sale, const LiveSale& live, const Circumstances& circumstances) {
    using enum Remedy;
    std::vector<Finding> found;
    if (sale.retired) return found;

    if (has_been_replaced(sale, live)) {
        return {{stop_selling,
                 "another Redis has taken the sale over; if this one is the master again, restart it",
                 "needs_rebuild"}};
    }

    if (is_paused_in_redis(sale, live) && !sale.terms.paused)
        found.push_back({save_pause, "it was paused in Redis first"});
    if (sale.only_in_redis) {
        found.push_back(live.intact()
                            ? Finding{store_from_redis, "MySQL went back"}
                            : Finding{hold, "Redis lost the sale before MySQL had its orders back"});
    }
    if (is_being_rebuilt(live)) found.push_back({wait, "it is being rebuilt"});
    if (live.closed) found.push_back({rebuild, "a rebuild was left unfinished"});
    if (is_due_to_retire(sale, live, circumstances)) found.push_back({retire, "it ended long ago"});
    if (sale.generation == 0) found.push_back({load, "it is new"});

    if (!live.has_keys()) {
        found.push_back({rebuild, "Redis lost its keys"});
    } else {
        // Even with the right figures it may have the wrong buyers.
        if (live.stamp != live.history)
            found.push_back({rebuild, live.stamp.empty() ? "its keys do not say on which Redis they were made"
                                                         : "Redis has restarted or failed over"});
        if (has_holders_we_did_not_admit(live))
            found.push_back({rebuild, "it has holders that we did not admit"});
        if (!live.intact()) found.push_back({rebuild, "its keys in Redis disagree with each other"});
        compare_figures(sale, live, found);
        compare_terms(sale, live, circumstances, found);
    }

    for (auto& finding : found) {
        if (circumstances.on_hold && must_wait_for_end_of_hold(finding.remedy, circumstances))
            finding.remedy = wait;
    }
    return found;
}

Finding compare(const Sale& sale, const LiveSale& live, const Circumstances& circumstances) {
    const auto found = findings(sale, live, circumstances);
    return found.empty() ? Finding{} : found.front();
}

bool redis_has_all_that_is_unstored(const Sale& sale, const LiveSale& live) {
    const bool is_doubted =
        sale.needs_rebuild != RebuildCause::none && sale.needs_rebuild != RebuildCause::went_back;
    return live.consistent() && live.generation == sale.generation && !is_doubted &&
           *live.stock <= sale.stock;
}

bool is_at_rest(const Sale& sale, const LiveSale& live) {
    // Under a capacity, a unit that another sale frees may be what this one's line waits for.
    const bool line_may_move = live.line_is_due || (live.terms.capacity && live.stock > 0) ||
                               line_rests_until(live).value_or(Instant::max()) <= live.now;
    return nothing_is_on_its_way(sale, live) && (live.waiting == 0 || !line_may_move) &&
           live.line_changes == sale.line_changes && live.drawn == sale.drawn;
}

std::optional<Instant> line_rests_until(const LiveSale& live) {
    constexpr std::chrono::seconds ahead{10};
    if (live.waiting == 0) return std::nullopt;
    if (live.terms.has_ended(live.now)) return live.now;
    return std::min(live.terms.end,
                    live.drawn ? Instant::max() : live.terms.draw_time.value_or(Instant::max())) -
           ahead;
}

bool has_been_replaced(const Sale& sale, const LiveSale& live) {
    // Keys that were made elsewhere have come back to it, as those of a cluster's slot can.
    return !sale.former_history.empty() && live.history == sale.former_history &&
           (live.stamp == live.history || live.stamp == stamp_of_replaced_redis);
}

bool is_being_rebuilt(const LiveSale& live) {
    constexpr std::chrono::seconds abandoned_after{3};
    return live.closed && live.now - *live.closed < abandoned_after;
}

bool has_holders_we_did_not_admit(const LiveSale& live) {
    return live.has_keys() && !live.beside_hmdp && live.holders > live.order_ids &&
           live.holders + live.extra_units + *live.stock == live.total;
}

}  // namespace seckill
