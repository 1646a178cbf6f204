#include "api/routes/long_poll.hpp"

#include <algorithm>
#include <array>

#include "api/envelope.hpp"
#include "api/long_polls.hpp"
#include "api/routes/order_replies.hpp"

namespace seckill::api {
namespace {

/// Proxies give up on a silent request after a minute.
constexpr std::int64_t longest_wait = 55;

std::string_view state_to_leave(const Input& query, Watched watched) {
    const auto text = query.text("state", 1000);
    if (!text) throw Invalid{"state", "is needed with wait: it is the state that you know already"};
    if (watched == Watched::order) {
        if (const auto state = parse_order_state(*text)) return name(*state);
        throw Invalid{"state", "must be the state of an order, such as unpaid"};
    }
    static constexpr std::array<std::string_view, 5> of_entries{"entered", "waiting", "won", "left", "lost"};
    if (const auto* const state = std::ranges::find(of_entries, *text); state != of_entries.end())
        return *state;
    throw Invalid{"state", "must be one of entered, waiting, won, left, lost"};
}

/// The feeds do not tell of rehearsals, nor of a queued order that the Java app stores.
bool may_change_in_silence(const Buyer& buyer, std::string_view state) {
    return is_rehearsal_buyer(buyer.id) || state == name(OrderState::queued);
}

Task<http::Response> poll_until_changed(const Call& call, std::string_view state, Clock::time_point until,
                                        Look look) {
    const auto& context = call.context;
    const auto& token = call.request.authorization;
    // An entry's route has not asked who is calling.
    auto buyer = call.buyer.id != BuyerId{}
                     ? login::Identity{call.buyer}
                     : co_await context.gateway->identify(token, purchase::Urgency::poll);
    if (!buyer) co_return reply_to_buyer({buyer.error()}, context.site.language);
    if (!context.long_polls->has_room_for(buyer->id)) co_return shed_poll(call);

    // Before the first look, so that no change falls between the two.
    LongPolls::Watch watch{*context.long_polls, buyer->id, *call.request.abandoned,
                           state == "entered" ? std::optional{call.id<SaleId>()} : std::nullopt};
    while (true) {
        if (auto sight = co_await look(call);
            sight.state != state || Clock::now() >= until || watch.is_over())
            co_return std::move(sight.response);
        const auto soon = Clock::now() + std::chrono::seconds{1};
        co_await watch.news_by(may_change_in_silence(*buyer, state) ? std::min(until, soon) : until);
        co_await context.turns->take(context.long_polls.get(), Turns::from_a_store);
        buyer =
            co_await context.gateway->identify(token, purchase::Urgency::poll);  // The login may have ended.
        if (!buyer) co_return reply_to_buyer({buyer.error()}, context.site.language);
    }
}

}  // namespace

Task<http::Response> answer_poll(const Call& call, Watched watched, Look look) {
    // Any other query stays unread, because pages add parameters of their own to get past caches.
    if (const auto& target = call.request.target;
        target.find("?wait=") != std::string::npos || target.find("&wait=") != std::string::npos) {
        if (const auto seconds = call.query().integer("wait", 0, longest_wait)) {
            const auto state = state_to_leave(call.query(), watched);
            if (seconds > 0)
                co_return co_await poll_until_changed(call, state,
                                                      Clock::now() + std::chrono::seconds{*seconds}, look);
        }
    }
    co_return std::move((co_await look(call)).response);
}

}  // namespace seckill::api
