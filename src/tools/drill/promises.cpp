#include "tools/drill/promises.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "audit/audit.hpp"
#include "cli/output.hpp"
#include "tools/drill/progress.hpp"

namespace seckill::cli::drill {
namespace {

/// Nothing, unless something went wrong `count` times.
std::string mishaps(std::int64_t count, std::string_view what) {
    return count == 0 ? "" : fmt::format("; {}: {}", what, with_commas(count));
}

}  // namespace

void Examiner::examine(const orders::Brief& order) {
    const bool live = is_live(order.state);
    if (live) {
        ++live_orders_;
        live_units_ += order.quantity;
        holders_.insert(order.buyer);
    }

    const auto told = tally_->wins.find(order.id);
    if (told != tally_->wins.end() && told->second.buyer == order.buyer) {
        if (told->second.quantity == order.quantity) ++honoured_;
        if (told->second.paid && order.state != OrderState::paid) ++forgotten_payments_;
    } else if (live || !tally_->unsure.contains(order.buyer)) {
        // Only this is no fault: a win whose reply was lost, and that expired before its buyer asked again.
        ++untold_;
    }
}

std::vector<Promise> Examiner::conclude(const audit::Audit& audit) const {
    const std::int64_t wins = std::ssize(tally_->wins) + tally_->repeated_ids;
    const std::int64_t second_orders = live_orders_ - std::ssize(holders_);
    std::int64_t never_won = stock_ + tally_->returned_units - tally_->repeated_ids;
    for (const auto& [order, win] : tally_->wins) never_won -= win.quantity;
    const std::int64_t withheld = never_won >= tally_->smallest_refused ? never_won : 0;
    return {
        {.name = "Never oversold",
         .kept = live_units_ <= stock_ && second_orders == 0,
         .evidence = fmt::format("{} of {} units are in {} live orders{}", with_commas(live_units_),
                                 with_commas(stock_), with_commas(live_orders_),
                                 mishaps(second_orders, "second orders of one buyer"))},
        {.name = "Yes means yes",
         .kept = honoured_ == wins && forgotten_payments_ == 0,
         .evidence = fmt::format("{} of {} winners have their row{}{}", with_commas(honoured_),
                                 with_commas(wins), mishaps(tally_->repeated_ids, "ids given twice"),
                                 mishaps(forgotten_payments_, "payments not recorded"))},
        {.name = "No means no",
         .kept = untold_ == 0,
         .evidence = fmt::format("{} rows that no buyer was told of", with_commas(untold_))},
        {.name = "Never undersold",
         .kept = withheld == 0 && live_units_ + audit.stock >= stock_,
         .evidence = fmt::format("{} units in live orders and {} on sale, of {}{}", with_commas(live_units_),
                                 with_commas(audit.stock), with_commas(stock_),
                                 mishaps(withheld, "units refused to buyers"))},
        {.name = "Provable",
         .kept = audit.balanced(),
         .evidence = audit.balanced() ? "the audit is clean"
                                      : fmt::format("{} differences; see `seckill audit {}`",
                                                    with_commas(audit.difference_count), audit.sale)},
    };
}

std::vector<Promise> check_promises(Stores& stores, SaleId sale, const Tally& tally, const Options& options,
                                    bool all_stored) {
    audit::Audit audit;
    wait_for_count(0, options.patience, [&] {
        audit = granted(audit::audit_sale(stores, sale));
        return -(audit.owed + (all_stored ? audit.queued : 0));
    });

    Examiner examiner{tally, options.stock};
    orders::for_orders_of_sale(stores.mysql, sale, [&](std::span<const orders::Brief> page) {
        for (const orders::Brief& order : page) examiner.examine(order);
    });
    return examiner.conclude(audit);
}

}  // namespace seckill::cli::drill
