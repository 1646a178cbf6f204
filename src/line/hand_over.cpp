#include "line/hand_over.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "line_lua.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::line {
namespace {

/// Takes Redis a few milliseconds.
constexpr std::size_t entries_in_a_piece = 256;

metrics::Counter served_entries{{"entries_served_total", "Entries that were given an order."}};

}  // namespace

HandOver::HandOver(Stores& stores)
    : stores_{stores},
      ids_{{.prefix = stores.policy.id_prefix, .date_separator = stores.policy.id_date_separator},
           std::chrono::floor<std::chrono::seconds>(stores.environment.now())} {}

std::chrono::milliseconds HandOver::pause() const {
    return std::chrono::milliseconds{std::min<std::size_t>(40 + candidates_, 200)};
}

/// Whoever frees a unit for a line announces its sale, which then stays active until the line has had it.
std::vector<KeyTag> HandOver::sales_with_waiting_entries() {
    std::vector<KeyTag> candidates;
    if (const auto active = active_sales(stores_.redis)) {
        for (const auto& [sale, token] : *active) candidates.push_back(sale);
    } else {
        for (const auto& sale : sales_with_lines(stores_.mysql)) candidates.push_back(sale.key_tag());
    }
    candidates_ = candidates.size();
    redis::Request request;
    for (const auto sale : candidates)
        request.add("HGET", stores_.redis.keys().of(sale, Key::sale), "waiting");
    const auto lengths = stores_.redis.try_execute(std::move(request));
    std::vector<KeyTag> sales;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        if (!lengths[at].failed() && !lengths[at].is_nil() && lengths[at].text() != "0")
            sales.push_back(candidates[at]);
    }
    return sales;
}

bool HandOver::run() {
    const auto sales = sales_with_waiting_entries();
    const auto states = try_inspect(stores_.redis, sales);
    if (sales.empty()) return false;

    // Also when nothing is due, so that the second which ids need after a new connection has passed by then.
    const std::size_t wanted = ids_.size() < entries_in_a_piece ? 16 * entries_in_a_piece : 0;
    ids_.update(stores_.redis.try_execute(ids_.request(wanted)).front(), wanted);

    bool more = false;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& live = states[at];
        if (!live || !live->loaded() || live->waiting == 0 || (live->terms.draw_time && !live->drawn))
            continue;
        const bool has_ended = live->terms.has_ended(live->now);
        if (has_ended || live->line_is_due)
            try_and_log("hand_over_failed", [&] { more = serve(sales[at], has_ended) || more; });
    }
    return more;
}

bool HandOver::serve(KeyTag sale, bool has_ended) {
    static const redis::Script script{lua::hand_over_lua};
    constexpr std::int64_t any_backlog = 1'000'000'000;
    const auto fresh = ids_.take(has_ended ? 0 : entries_in_a_piece);
    std::string packed;
    for (const auto id : fresh) append_packed(packed, number(id));
    // If this throws, the ids may be in use, and are not given back.
    const auto reply = stores_.redis.call(script, stores_.redis.keys().up_to(sale), to_string(sale),
                                          wins_channel, any_backlog,
                                          /*pace=*/0, packed, redis::ServerHistory{}, entries_in_a_piece);
    const bool ran = reply.array().size() == 2;
    const auto served = ran ? reply.array().front().integer() : 0;
    ids_.give_back(std::span{fresh}.subspan(served));
    served_entries.add(served);
    // In a campaign, it may now be the turn of another line.
    return ran &&
           (reply.array().back().integer() == entries_in_a_piece || (served > 0 && sale.campaign != 0));
}

}  // namespace seckill::line
