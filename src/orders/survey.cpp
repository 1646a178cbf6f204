#include "orders/survey.hpp"

#include <algorithm>

#include "model/compare.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::orders {
namespace {

/// An id has the second in which its gateway last asked Redis, which is before its win.
constexpr std::chrono::seconds id_may_be_early_by{10};

/// A sale that the Java app sells can get a win at any time, and nobody announces it. That is left out of
/// account only beside that app, where a survey answers for nobody but the caller who took it.
bool is_at_rest(const Stores& stores, const Sale& sale, const std::optional<LiveSale>& live) {
    return live && (!live->beside_hmdp || stores.policy.beside_hmdp) &&
           redis_has_all_that_is_unstored(sale, *live) && !sale.only_in_redis && live->stock == sale.stock;
}

Survey take_survey(Stores& stores) {
    const Records::SameHistory same_history{stores.mysql};
    Survey survey{.time = stores.environment.now()};
    std::int64_t looks = 0;
    // Twice, because a release between the two sides' readings can hide a queued win once.
    for (int round = 0; round < 2; ++round) {
        for_unretired_sales(stores.mysql, [&](std::span<const Sale> sales) {
            const auto states = try_inspect(stores.redis, sales);
            for (std::size_t at = 0; at < sales.size(); ++at) {
                if (!is_at_rest(stores, sales[at], states[at])) survey.restless.insert(sales[at].key_tag());
                if (states[at]) survey.time = std::min(survey.time, states[at]->now);
            }
            looks += std::ssize(sales);
        });
    }
    survey.history = stores.mysql.history();
    survey.good_until = stores.environment.steady_now() + std::chrono::minutes{1};
    // So that made-up ids can take no more than about a twentieth of Redis's time.
    survey.rests_until = stores.environment.steady_now() + (looks / 100) * std::chrono::milliseconds{50};
    return survey;
}

}  // namespace

Whereabouts whereabouts_of(Stores& stores, OrderId id) {
    auto survey = *stores.survey.get();
    const auto now = stores.environment.steady_now();
    const bool is_of_this_history = survey.history == stores.mysql.history();
    // The Java app's ids may be hours off, and in a hold any sale may be restless.
    const bool is_good = is_of_this_history && now < survey.good_until && !stores.policy.beside_hmdp &&
                         !stores.mysql.on_hold();
    const bool is_far_ahead = time_of(id) > stores.environment.now() + std::chrono::minutes{1};
    // A gateway that was frozen can give out an older id still. It lists the sale before it tells the winner.
    const auto active = active_sales(stores.redis);
    bool is_certain = is_good && active && (time_of(id) + id_may_be_early_by < survey.time || is_far_ahead);
    if (!is_certain && (!is_of_this_history || now >= survey.rests_until)) {
        survey = take_survey(stores);
        stores.survey.set(survey);
        is_certain = true;
    }
    for (const auto& [sale, token] : active.value_or(ActiveSales{})) survey.restless.insert(sale);
    return {{survey.restless.begin(), survey.restless.end()}, is_certain};
}

}  // namespace seckill::orders
