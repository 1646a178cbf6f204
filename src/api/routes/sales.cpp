#include <array>

#include "api/routes/import.hpp"
#include "api/routes/order_replies.hpp"
#include "api/sale_filter.hpp"
#include "audit/audit.hpp"
#include "base/threads.hpp"
#include "keeper/rebuild.hpp"
#include "model/change.hpp"
#include "purchase/activity_log.hpp"
#include "sales/call_off.hpp"
#include "sales/create.hpp"
#include "sales/restock.hpp"
#include "sales/terms_input.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::api {
namespace {

template <bool ForSale>
Reply create(const Call& call, Stores& stores) {
    const auto& fields = call.body();
    const auto id = sales::create_voucher(
        stores, sales::read_voucher(fields, ForSale, call.zone(), stores.mysql.options().currency),
        call.actor, call.key(fields.canonical()));
    ++call.context.process.edits;
    return id.map([](SaleId created) { return Result{success(number(created))}; });
}

Reply show_sales(const Call& call, Stores& stores) {
    const auto& query = call.query();
    const auto limit = page_limit(query);
    const auto found = sales::search_sales(stores, read_sale_filter(query), read_sale_state(query),
                                           query.id<SaleId>("after"), limit);
    const auto next =
        found.size() < limit ? std::nullopt : std::optional{std::to_string(number(found.back().sale.id))};
    return success_page(to_json_list(found, call.zone()), next);
}

Reply show_sale(const Call& call, Stores& stores) {
    return sales::describe_sale(stores, call.id<SaleId>()).map([&](const auto& view) {
        return Result{success(to_json(view, call.zone()))};
    });
}

Result show_changed_sale(const Call& call, Stores& stores) {
    ++call.context.process.edits;
    auto shown = show_sale(call, stores);
    // A refusal would say that nothing has changed.
    if (!shown) throw std::runtime_error{"MySQL no longer has the sale"};
    return std::move(*shown);
}

Reply apply_edit(const Call& call, Stores& stores, const Edit& edit,
                 const std::optional<RequestKey>& key = {}) {
    return sales::edit_sale(stores, call.id<SaleId>(), edit, call.actor, key).map([&] {
        return show_changed_sale(call, stores);
    });
}

Reply edit_sale(const Call& call, Stores& stores) {
    return apply_edit(call, stores, sales::read_edit(call.body(), call.zone()),
                      call.key(call.body().canonical()));
}

Reply delete_sale(const Call& call, Stores& stores) {
    const auto deleted = sales::delete_sale(stores, call.id<SaleId>(), call.actor);
    ++call.context.process.edits;
    return deleted.map([&] { return Result{success(number(call.id<SaleId>()))}; });
}

Reply show_actions(const Call& call, Stores& stores) {
    const auto& query = call.query();
    const auto limit = page_limit(query);
    const auto actions =
        sales::list_actions(stores.mysql, query.id<SaleId>("voucherId"), query.integer("after", 0), limit);
    return success_page(
        to_json_list(actions, call.zone()),
        actions.size() < limit ? std::nullopt : std::optional{std::to_string(actions.back().id)});
}

Reply pause_sale(const Call& call, Stores& stores) {
    const auto id = call.id<SaleId>();
    const auto saved = sales::pause(stores, id, call.actor);
    if (!saved) return tl::unexpected{saved.error()};
    ++call.context.process.edits;
    std::optional<Reply> shown;
    if (*saved) try_and_log("sale_not_seen", [&] { shown = show_sale(call, stores); });
    if (shown && *shown) return std::move(*shown);
    auto response = success({{"id", number(id)}, {"state", "paused"}});
    add_warnings(response,
                 {"The sale is paused. MySQL did not answer, so the rest of the sale cannot be shown."});
    return response;
}

Reply resume_sale(const Call& call, Stores& stores) {
    return apply_edit(call, stores, pause_edit(false));
}

Reply call_sale_off(const Call& call, Stores& stores) {
    const auto reason = call.has_body() ? call.body().text("reason", longest_reason) : std::nullopt;
    const auto is_news = sales::call_off(stores, call.id<SaleId>(), reason, call.actor);
    if (!is_news) return tl::unexpected{is_news.error()};
    auto shown = show_changed_sale(call, stores);
    if (!*is_news) add_to_envelope(shown.response, "repeated", true);
    return shown;
}

Reply restock_sale(const Call& call, Stores& stores) {
    const auto id = call.id<SaleId>();
    const auto delta = required(call.body().integer("delta", -max_total, max_total), "delta");
    return sales::restock(stores, id, delta, call.actor, call.key(std::to_string(delta)))
        .map([&](std::int64_t total) {
            return Result{success({{"voucherId", number(id)}, {"delta", delta}, {"total", total}})};
        });
}

Reply audit_sale(const Call& call, Stores& stores) {
    return audit::audit_sale(stores, call.id<SaleId>()).map([](const auto& audit) {
        return Result{success(to_json(audit))};
    });
}

template <bool Settle>
Reply repair_sale(const Call& call, Stores& stores) {
    keeper::RebuildOrder order{.sale = call.id<SaleId>(), .settle = Settle};
    if (!Settle && call.has_body()) order.stock = call.body().integer("stock", 0, max_total);
    return keeper::repair(stores, order, call.actor).map([](const auto& repair) {
        return Result{success(to_json(repair))};
    });
}

/// The backlog matters most while MySQL or RabbitMQ is away, so their parts may be missing.
Answer<void> add_later_hops(Stores& stores, SaleId id, boost::json::object& backlog) {
    std::optional<Answer<sales::SaleView>> view;
    try_and_log("sale_not_seen", [&] { view = sales::view_sale(stores, id); });
    if (view && !*view) return tl::unexpected{view->error()};
    if (view) backlog.insert({{"queued", (*view)->queued}, {"owed", (*view)->owed}});
    try_and_log("queue_not_seen", [&] {
        const auto queue = stores.queues.orders().messages;
        const auto parked = stores.queues.parked().messages;
        backlog.insert({{"queue", queue}, {"parked", parked}});
    });
    return {};
}

Reply show_activity(const Call& call, Stores& stores) {
    const std::chrono::seconds span{call.query().integer("seconds", 1, 3600).value_or(120)};
    const bool redis_only = call.query().boolean("redisOnly").value_or(false);
    const auto id = call.id<SaleId>();
    const auto live = inspect(stores.redis, locate(stores.redis, id));

    boost::json::object backlog{{"outbox", live.outbox}};
    if (!redis_only) {
        if (const auto added = add_later_hops(stores, id, backlog); !added)
            return tl::unexpected{added.error()};
    }
    const auto points = purchase::read_activity(stores.redis, id, live.now - span);
    boost::json::object activity{
        {"serverTime", call.zone().format(live.now)}, {"backlog", backlog}, {"points", to_json_list(points)}};
    if (live.consistent()) {
        const auto standing = standing_of({.id = id}, live);
        activity.insert({{"stock", standing.stock}, {"state", name(standing.state)}});
        if (standing.waiting) activity["waiting"] = *standing.waiting;
    }
    return success(std::move(activity));
}

}  // namespace

std::span<const Route> sale_routes() {
    static constexpr std::array<std::string_view, 1> delta{"delta"};
    static constexpr std::array<std::string_view, 1> reason{"reason"};
    static constexpr std::array<std::string_view, 1> stock{"stock"};
    static constexpr std::array<std::string_view, 8> import_options{
        "dryRun", "encoding", "worksheet", "dates", "column", "set", "fillDown", "skipWithout"};
    constexpr Takes::Names none;
    // `read_voucher` and `read_edit` check their bodies, as they do for the commands. A pause is never
    // refused.
    static constexpr std::array routes{
        Route{"POST", "/voucher", Access::sales, create<false>, Lane::usual, {.query = none}},
        Route{"POST", "/voucher/seckill", Access::sales, create<true>, Lane::usual, {.query = none}},
        Route{"GET", "/admin/sales", Access::read, show_sales},
        Route{
            "POST", "/admin/sales/import", Access::sales, import_sheet, Lane::slow, {.query = import_options}}
            .with_large_body(),
        Route{"GET", "/admin/sales/{id}", Access::read, show_sale},
        Route{"PATCH", "/admin/sales/{id}", Access::sales, edit_sale, Lane::usual, {.query = none}},
        Route{"DELETE", "/admin/sales/{id}", Access::sales, delete_sale, Lane::usual, takes_nothing},
        Route{"GET", "/admin/actions", Access::read, show_actions},
        Route{"POST", "/admin/sales/{id}/pause", Access::sales, pause_sale, Lane::urgent},
        Route{"POST", "/admin/sales/{id}/resume", Access::sales, resume_sale, Lane::usual, takes_nothing},
        Route{"POST",
              "/admin/sales/{id}/call-off",
              Access::sales,
              call_sale_off,
              Lane::usual,
              {.body = reason, .query = none}},
        Route{"POST",
              "/admin/sales/{id}/restock",
              Access::sales,
              restock_sale,
              Lane::usual,
              {.body = delta, .query = none}},
        Route{"POST",
              "/admin/sales/{id}/repair",
              Access::sales,
              repair_sale<false>,
              Lane::slow,
              {.body = stock, .query = none}},
        Route{"POST", "/admin/sales/{id}/settle", Access::sales, repair_sale<true>, Lane::slow,
              takes_nothing},
        Route{"GET", "/admin/sales/{id}/audit", Access::read, audit_sale, Lane::slow},
        Route{"GET", "/admin/sales/{id}/activity", Access::read, show_activity},
    };
    return routes;
}

}  // namespace seckill::api
