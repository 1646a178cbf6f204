#include "tools/drill/promises.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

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
        ++live_;
        holders_.insert(order.buyer);
    }

    const auto told = tally_->wins.find(order.id);
    if (told != tally_->wins.end() && told->second.buyer == order.buyer) {
        ++honoured_;
        if (told->second.paid && order.state != OrderState::paid) ++forgotten_payments_;
    } else if (live || !tally_->unsure.contains(order.buyer)) {
        // Only this is no fault: a win whose reply was lost, and that expired before its buyer asked again.
        ++untold_;
    }
}

std::vector<Promise> Examiner::conclude(const reconcile::Audit& audit) const {
    const std::int64_t wins = std::ssize(tally_->wins) + tally_->repeated_ids;
    const std::int64_t second_orders = live_ - std::ssize(holders_);
    const std::int64_t withheld = std::max<std::int64_t>(std::min(buyers_, stock_) - wins, 0);
    return {
        {.name = "Never oversold",
         .kept = live_ <= stock_ && second_orders == 0,
         .evidence = fmt::format("{} live orders for {} units{}", with_commas(live_), with_commas(stock_),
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
         .kept = withheld == 0 && live_ + audit.stock >= stock_,
         .evidence = fmt::format("{} units in live orders and {} on sale, of {}{}", with_commas(live_),
                                 with_commas(audit.stock), with_commas(stock_),
                                 mishaps(withheld, "units refused to buyers"))},
        {.name = "Provable",
         .kept = audit.balanced(),
         .evidence = audit.balanced() ? "the audit is clean"
                                      : fmt::format("{} differences; see `seckill audit {}`",
                                                    with_commas(audit.difference_count), audit.sale)},
    };
}

}  // namespace seckill::cli::drill
