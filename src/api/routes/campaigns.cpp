#include "sales/campaigns.hpp"

#include <array>

#include "api/routes/order_replies.hpp"
#include "base/threads.hpp"
#include "keeper/campaign_terms.hpp"
#include "model/change.hpp"
#include "sales/call_off.hpp"

namespace seckill::api {
namespace {

std::string name_in(const Call& call) {
    return sales::read_campaign_name(call.text());
}

Result view_of(const Call& call, Stores& stores) {
    return success(to_json(sales::view_campaign(stores, name_in(call)), call.zone()));
}

Reply show_campaign(const Call& call, Stores& stores) {
    return sales::find_campaign(stores.mysql, name_in(call)).map([&](const auto&) {
        return view_of(call, stores);
    });
}

Result show_changed_campaign(const Call& call, Stores& stores) {
    ++call.context.process.edits;
    return view_of(call, stores);
}

Reply set_terms(const Call& call, Stores& stores) {
    return keeper::set_campaign_terms(stores, name_in(call), sales::read_campaign_edit(call.body()),
                                      call.actor)
        .map([&] { return show_changed_campaign(call, stores); });
}

Reply pause_campaign(const Call& call, Stores& stores) {
    const auto name = name_in(call);
    const auto saved = sales::pause_campaign(stores, name, call.actor);
    if (!saved) return tl::unexpected{saved.error()};
    ++call.context.process.edits;
    std::optional<Result> shown;
    if (*saved) try_and_log("sale_not_seen", [&] { shown = view_of(call, stores); });
    if (shown) return std::move(*shown);
    auto response = success(boost::json::object{{"name", name}});
    add_warnings(response, {"The campaign is paused. MySQL did not answer, so its sales cannot be shown."});
    return response;
}

Reply resume_campaign(const Call& call, Stores& stores) {
    return sales::resume_campaign(stores, name_in(call), call.actor).map([&] {
        return show_changed_campaign(call, stores);
    });
}

Reply call_campaign_off(const Call& call, Stores& stores) {
    const auto reason = call.has_body() ? call.body().text("reason", longest_reason) : std::nullopt;
    const auto is_news = sales::call_off_campaign(stores, name_in(call), reason, call.actor);
    if (!is_news) return tl::unexpected{is_news.error()};
    auto shown = show_changed_campaign(call, stores);
    if (!*is_news) add_to_envelope(shown.response, "repeated", true);
    return shown;
}

}  // namespace

std::span<const Route> campaign_routes() {
    static constexpr std::array<std::string_view, 1> reason{"reason"};
    constexpr Takes::Names none;
    // `read_campaign_edit` checks its body, as it does for the command. A pause is never refused.
    static constexpr std::array routes{
        Route{"GET", "/admin/campaigns/{name}", Access::read, show_campaign},
        Route{"PUT", "/admin/campaigns/{name}", Access::sales, set_terms, Lane::slow, {.query = none}},
        Route{"POST", "/admin/campaigns/{name}/pause", Access::sales, pause_campaign, Lane::urgent},
        Route{"POST", "/admin/campaigns/{name}/resume", Access::sales, resume_campaign, Lane::usual,
              takes_nothing},
        Route{"POST",
              "/admin/campaigns/{name}/call-off",
              Access::sales,
              call_campaign_off,
              Lane::usual,
              {.body = reason, .query = none}},
    };
    return routes;
}

}  // namespace seckill::api
