#include <array>

#include <fmt/core.h>

#include "api/csv.hpp"
#include "api/routes/order_replies.hpp"
#include "orders/events.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {
namespace {

constexpr std::size_t longest_payment_id = 128;

bool wants_csv(const Call& call, const Input& query) {
    const auto format = query.text("format", 1000);
    if (format && format != "csv" && format != "json") throw Invalid{"format", "must be csv or json"};
    return format ? format == "csv" : call.request.accept.find("text/csv") != std::string::npos;
}

Reply list_orders_of_sale(const Call& call, Stores& stores) {
    const auto query = call.query();
    auto filter = read_order_filter(query);
    filter.sale = call.id<SaleId>();
    const bool csv = wants_csv(call, query);
    if (!find_sale(stores.mysql, *filter.sale)) return deny(Denial::no_such_sale);
    if (!csv) return order_page(call, stores, filter);

    Result result{{.body = CsvExport::header(),
                   .content_type = "text/csv; charset=utf-8",
                   .headers = fmt::format("Content-Disposition: attachment; filename=\"orders-{}.csv\"\r\n",
                                          *filter.sale)}};
    result.rest = [rows = CsvExport{filter, call.zone()}](Stores& later) mutable {
        return rows.next_rows(later.mysql);
    };
    return result;
}

Reply search_orders(const Call& call, Stores& stores) {
    const auto query = call.query();
    auto filter = read_order_filter(query);
    filter.sale = query.id<SaleId>("voucherId");
    filter.buyer = query.id<BuyerId>("userId");
    filter.payment_id = query.text("paymentId", longest_payment_id);
    return order_page(call, stores, filter);
}

Reply show_order(const Call& call, Stores& stores) {
    return orders::find_order(stores, call.id<OrderId>(), std::nullopt).map([&](const Order& order) {
        auto view = to_json(order, call.zone());
        view["history"] = to_json_list(history_of(order), call.zone());
        return Result{success(std::move(view))};
    });
}

template <Change Kind>
Reply change(const Call& call, Stores& stores) {
    orders::ChangeRequest request{
        .order = call.id<OrderId>(), .change = Kind, .actor = std::string{call.actor}};
    if (Kind == Change::redeem) request.key = call.key();
    if (Kind == Change::pay) {
        const auto fields = call.body();
        request.payment = {.id = fields.filled_text("paymentId", longest_payment_id),
                           .type = fields.integer("payType", 1, 3),
                           .amount = fields.integer("amount", 0)};
    }
    return order_reply(call, orders::change_order(stores, request));
}

Reply list_events(const Call& call, Stores& stores) {
    const auto query = call.query();
    const auto after = query.integer("after", 0).value_or(0);
    const auto events = orders::read_events(stores.mysql, after, page_limit(query));
    return success_page(to_json_list(events, call.zone()),
                        std::to_string(events.empty() ? after : events.back().sequence));
}

}  // namespace

std::span<const Route> order_routes() {
    static constexpr std::array routes{
        Route{"GET", "/admin/sales/{id}/orders", Access::read, list_orders_of_sale},
        Route{"GET", "/admin/orders", Access::read, search_orders},
        Route{"GET", "/admin/orders/{orderId}", Access::read, show_order},
        Route{"POST", "/admin/orders/{orderId}/pay", Access::orders, change<Change::pay>},
        Route{"POST", "/admin/orders/{orderId}/cancel", Access::orders, change<Change::cancel>},
        Route{"POST", "/admin/orders/{orderId}/redeem", Access::orders, change<Change::redeem>},
        Route{"POST", "/admin/orders/{orderId}/refund", Access::orders, change<Change::refund>},
        Route{"GET", "/admin/events", Access::read, list_events},
    };
    return routes;
}

}  // namespace seckill::api
