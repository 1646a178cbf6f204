#include <algorithm>
#include <array>

#include "api/routes/order_replies.hpp"
#include "journal/journal.hpp"
#include "line/entries.hpp"
#include "line/on_behalf.hpp"
#include "purchase/hidden_sales.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::api {
namespace {

Answer<std::pair<Sale, line::Draw>> find_sale_and_draw(const Call& call, Stores& stores) {
    auto sale = find_sale(stores.mysql, call.id<SaleId>());
    if (sale && purchase::is_hidden_in_mysql(stores.mysql, *sale) &&
        purchase::is_hidden_in_redis(try_inspect(stores.redis, std::array{sale->key_tag()}).front()))
        sale.reset();
    const auto draw = sale && sale->terms.draw_time ? line::find_draw(stores.mysql, sale->id) : std::nullopt;
    if (!draw) return deny(sale ? Denial::no_draw : Denial::no_such_sale);
    return std::pair{*sale, *draw};
}

Reply show_draw(const Call& call, Stores& stores) {
    return find_sale_and_draw(call, stores).map([&](const auto& found) {
        return Result{success(to_json(found.first, found.second, call.zone()))};
    });
}

Reply show_manifest(const Call& call, Stores& stores) {
    const auto found = find_sale_and_draw(call, stores);
    if (!found) return tl::unexpected{found.error()};
    if (!found->second.manifest_hash) return deny(Denial::draw_pending);
    auto next_part = [sale = found->first.id, hash = *found->second.manifest_hash,
                      part = 0](Stores& later) mutable {
        return line::manifest_part(later.mysql, sale, hash, part++);
    };
    Result result{{.body = next_part(stores), .content_type = "text/plain; charset=utf-8"}};
    if (!result.response.body.empty()) result.rest = next_part;
    return result;
}

Reply list_entries(const Call& call, Stores& stores) {
    constexpr std::array states{"entered", "waiting", "won", "left", "lost", "all"};
    const auto& query = call.query();
    const auto state = query.text("state", 1000);
    if (state && std::ranges::find(states, *state) == states.end())
        throw Invalid{"state", "must be one of entered, waiting, won, left, lost, all"};
    const auto after = query.integer("after", 0, 2 * first_late_position).value_or(0);
    const auto limit = page_limit(query);
    const auto sale = find_sale(stores.mysql, call.id<SaleId>());
    if (!sale) return deny(Denial::no_such_sale);

    const auto page = line::list_entries(stores, *sale, state, after, limit);
    boost::json::array list;
    for (const auto& entry : page.entries) list.push_back(to_json_with_buyer(entry));
    return success_page(std::move(list),
                        page.next ? std::optional{std::to_string(*page.next)} : std::nullopt);
}

Reply remove_entry(const Call& call, Stores& stores) {
    return line::remove_entry(stores, call.id<SaleId>(), read_ticket(call.second_parameter), call.actor)
        .map([](const PlacedEntry& entry) { return Result{success(to_json_with_buyer(entry))}; });
}

}  // namespace

std::span<const Route> line_routes() {
    // A buyer's own entry is with the purchase, in buyers.cpp.
    static constexpr std::array routes{
        Route{"GET", "/voucher/seckill/{voucherId}/draw", Access::anyone, show_draw},
        Route{"GET", "/voucher/seckill/{voucherId}/draw/manifest", Access::anyone, show_manifest},
        Route{"GET", "/admin/sales/{id}/line", Access::read, list_entries, Lane::slow},
        Route{"DELETE", "/admin/sales/{id}/line/{ticket}", Access::sales, remove_entry, Lane::slow,
              takes_nothing},
    };
    return routes;
}

}  // namespace seckill::api
