#include "api/money.hpp"

#include <array>

#include "api/routes/order_replies.hpp"

namespace seckill::api {
namespace {

Reply show_takings(const Call& call, Stores& stores) {
    return report_takings(stores, call.query()).map([](const auto& report) {
        return Result{success(report)};
    });
}

Reply list_stray_payments(const Call& call, Stores& stores) {
    const auto& query = call.query();
    const auto limit = page_limit(query);
    const auto found =
        orders::list_stray_payments(stores.mysql, read_stray_state(query), query.text("after", 2000), limit);
    return success_page(to_json_list(found, call.zone()),
                        found.size() < limit ? std::nullopt : std::optional{orders::cursor_of(found.back())});
}

Reply return_stray_payment(const Call& call, Stores& stores) {
    const auto id = call.body().filled_text("paymentId", orders::longest_payment_id);
    return orders::return_stray_payment(stores, id, call.actor).map([&](const orders::Returned& returned) {
        auto response = success(to_json(returned.payment, call.zone()));
        if (returned.repeated) add_to_envelope(response, "repeated", true);
        return Result{response};
    });
}

}  // namespace

std::span<const Route> money_routes() {
    static constexpr std::array<std::string_view, 1> payment_id{"paymentId"};
    static constexpr std::array routes{
        Route{"GET", "/admin/takings", Access::read, show_takings},
        Route{"GET", "/admin/stray-payments", Access::read, list_stray_payments},
        Route{"POST",
              "/admin/stray-payments/returned",
              Access::orders,
              return_stray_payment,
              Lane::usual,
              {.body = payment_id, .query = Takes::Names{}}},
    };
    return routes;
}

}  // namespace seckill::api
