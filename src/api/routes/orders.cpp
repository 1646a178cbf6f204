#include <array>

#include <fmt/core.h>

#include "api/csv.hpp"
#include "api/routes/order_replies.hpp"
#include "journal/requests.hpp"
#include "model/history.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "orders/payments.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {
namespace {

bool wants_csv(const Call& call, const Input& query) {
    const auto format = query.text("format", 1000);
    if (format && format != "csv" && format != "json") throw Invalid{"format", "must be csv or json"};
    // A generated client accepts every type that the route has, JSON first, and can read only that.
    const auto& accept = call.request.accept;
    return format ? format == "csv" : accept.find("text/csv") < accept.find("application/json");
}

Result csv_file(const Call& call, const orders::Filter& filter) {
    const auto name = filter.sale ? fmt::format("orders-{}.csv", *filter.sale) : "orders.csv";
    Result result{{.body = CsvExport::header(),
                   .content_type = "text/csv; charset=utf-8",
                   .headers = fmt::format("Content-Disposition: attachment; filename=\"{}\"\r\n", name)}};
    result.rest = [rows = CsvExport{filter, call.zone()}](Stores& later) mutable {
        return rows.next_rows(later.mysql);
    };
    return result;
}

Reply list_orders_of_sale(const Call& call, Stores& stores) {
    const auto& query = call.query();
    auto filter = read_order_filter(query);
    filter.sale = call.id<SaleId>();
    const bool csv = wants_csv(call, query);
    if (!find_sale(stores.mysql, *filter.sale)) return deny(Denial::no_such_sale);
    return csv ? csv_file(call, filter) : order_page(call, stores, filter);
}

Reply search_orders(const Call& call, Stores& stores) {
    const auto& query = call.query();
    auto filter = read_order_filter(query);
    filter.id = query.id<OrderId>("orderId");
    filter.sale = query.id<SaleId>("voucherId");
    filter.buyer = query.id<BuyerId>("userId");
    if (filter.buyer && trim(query.text("userId", 64).value()) != subject_of(*filter.buyer, {}))
        throw Invalid{"userId", "must be plain digits; find a user like 007 by subject"};
    filter.payment_id = query.text("paymentId", orders::longest_payment_id);
    filter.sku = query.text("sku", 128);
    filter.from = query.time("from", call.zone());
    filter.to = query.time("to", call.zone(), DayEdge::end);
    filter.won_from = query.time("wonFrom", call.zone());
    filter.won_to = query.time("wonTo", call.zone(), DayEdge::end);
    filter.paid_from = query.time("paidFrom", call.zone());
    filter.paid_to = query.time("paidTo", call.zone(), DayEdge::end);
    filter.campaign = query.text("campaign", 128);
    const bool csv = wants_csv(call, query);
    const auto order = query.text("order", 1000).value_or("oldest");
    if (order != "oldest" && order != "newest") throw Invalid{"order", "must be oldest or newest"};
    filter.newest_first = order == "newest";
    if (const auto subject = query.text("subject", max_subject_bytes)) {
        const auto buyer = buyer_named(*subject);
        if (!buyer) throw Invalid{"subject", "must have from 1 to 255 bytes"};
        // With another buyer's `userId`, no order matches both.
        std::tie(filter.buyer, filter.subject) = std::pair{filter.buyer.value_or(buyer->id), buyer->subject};
        if (filter.buyer != buyer->id) filter.id = OrderId{};
    }
    return csv ? csv_file(call, filter) : order_page(call, stores, filter);
}

Reply show_order(const Call& call, Stores& stores) {
    const auto order = orders::find_order(stores, call.id<OrderId>(), std::nullopt);
    if (!order && order.error().why == Denial::no_such_order && stores.mysql.on_hold()) {
        return failure(404, "no_such_order",
                       "There is no such order, but MySQL went back and may have lost it",
                       {{"onHold", true}});
    }
    if (!order) return tl::unexpected{order.error()};
    auto view = to_json(*order, call.zone());
    view["history"] = to_json_list(history_of(*order), call.zone());
    if (stores.mysql.on_hold()) view["onHold"] = true;
    return success(std::move(view));
}

Reply list_events(const Call& call, Stores& stores) {
    const auto& query = call.query();
    const auto cursor = query.integer("after", 0);
    const auto feed_name = query.text("feed", 1000).value_or("orders");
    if (feed_name != "orders" && feed_name != "line") throw Invalid{"feed", "must be orders or line"};
    const auto feed = feed_name == "line" ? Feed::line : Feed::orders;
    const auto after = cursor ? *cursor : orders::last_pruned(stores.mysql, feed);
    auto events =
        feed == Feed::line
            ? to_json_list(orders::read_line_events(stores.mysql, after, page_limit(query)), call.zone())
            : to_json_list(orders::read_events(stores.mysql, after, page_limit(query)), call.zone());
    if (const auto pruned = cursor ? orders::last_pruned(stores.mysql, feed) : 0; after < pruned) {
        return failure(409, "cursor_expired", "The events after that cursor are no longer kept",
                       {{"oldestCursor", pruned}});
    }
    if (const auto last = events.empty() ? orders::last_sequence(stores.mysql, feed) : after; after > last) {
        return failure(
            409, "cursor_ahead",
            "The feed ends before that cursor: MySQL went back, or the cursor is of another database",
            {{"lastSequence", last}});
    }
    const auto next = events.empty() ? after : events.back().at("sequence").as_int64();
    return success_page(std::move(events), std::to_string(next));
}

Reply list_set_aside(const Call& call, Stores& stores) {
    const auto& query = call.query();
    const auto limit = page_limit(query);
    const auto found = orders::find_set_aside(stores.mysql, query.id<SaleId>("voucherId"),
                                              query.id<OrderId>("after").value_or(OrderId{}), limit);
    const auto next =
        found.size() < limit ? std::nullopt : std::optional{std::to_string(number(found.back().claim.order))};
    return success_page(to_json_list(found, call.zone()), next);
}

Reply show_call(const Call& call, Stores& stores) {
    const auto result = result_under_key(stores.mysql, read_idempotency_key(call.text()));
    boost::json::object view{{"made", result.has_value()}};
    if (result) view["result"] = std::to_string(*result);
    return success(std::move(view));
}

Reply show_recovery(const Call& call, Stores& stores) {
    return success(to_json(keeper::describe_recovery(stores), call.zone()));
}

Reply accept_loss(const Call& call, Stores& stores) {
    keeper::accept_loss(stores, call.actor);
    return show_recovery(call, stores);
}

}  // namespace

std::span<const Route> order_routes() {
    static constexpr std::array routes{
        Route{"GET", "/admin/sales/{id}/orders", Access::read, list_orders_of_sale},
        Route{"GET", "/admin/orders", Access::read, search_orders},
        Route{"GET", "/admin/orders/{orderId}", Access::one_order, show_order},
        Route{"GET", "/admin/calls/{idempotencyKey}", Access::read, show_call},
        Route{"GET", "/admin/events", Access::read, list_events},
        Route{"GET", "/admin/set-aside", Access::read, list_set_aside},
        Route{"GET", "/admin/recovery", Access::read, show_recovery},
        Route{"POST", "/admin/recovery/accept", Access::sales, accept_loss, Lane::usual, takes_nothing},
    };
    return routes;
}

}  // namespace seckill::api
