#include "api/money.hpp"

#include "api/views.hpp"
#include "orders/takings.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {

Answer<boost::json::value> report_takings(Stores& stores, const Input& query) {
    const auto& zone = stores.mysql.options().zone;
    const orders::TakingsFilter filter{.sale = query.id<SaleId>("voucherId"),
                                       .campaign = query.text("campaign", 128),
                                       .from = query.time("from", zone),
                                       .to = query.time("to", zone, DayEdge::end)};
    const auto by = query.text("by", 1000);
    if (by && by != "day" && by != "sale") throw Invalid{"by", "must be day or sale"};
    if (filter.to && filter.from > filter.to) throw Invalid{"to", "must not be before from"};
    if (filter.sale && !find_sale(stores.mysql, *filter.sale)) return deny(Denial::no_such_sale);
    // A misspelt name would look like a campaign that took nothing.
    if (filter.campaign && sales_of_campaign(stores.mysql, *filter.campaign).empty())
        throw Invalid{"campaign", "is not the campaign of any sale"};

    const auto view = [&](const Takings& takings) {
        return to_json(takings, stores.mysql.options().currency.code());
    };
    boost::json::array list;
    if (by == "day") {
        for (const auto& [day, takings] : orders::takings_by_day(stores.mysql, filter)) {
            const auto midnight = Zone{}.format_without_offset(day);
            list.emplace_back(view(takings)).get_object()["day"] = midnight.substr(0, midnight.find('T'));
        }
        return list;
    }
    Takings in_all;
    for (const auto& [sale, takings] : orders::takings_by_sale(stores.mysql, filter)) {
        in_all += takings;
        if (by) list.emplace_back(view(takings)).get_object()["voucherId"] = number(sale);
    }
    if (by) return list;
    return view(in_all);
}

orders::StrayPayment::State read_stray_state(const Input& query) {
    const auto state = query.text("state", 1000).value_or("due");
    if (state != "due" && state != "returned") throw Invalid{"state", "must be due or returned"};
    return state == "due" ? orders::StrayPayment::State::due : orders::StrayPayment::State::returned;
}

}  // namespace seckill::api
