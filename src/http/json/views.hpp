#pragma once

#include <boost/json/object.hpp>

#include "domain/activity.hpp"
#include "domain/audit.hpp"
#include "domain/order.hpp"
#include "gateway/offer.hpp"
#include "operations/sales.hpp"

/// The JSON of docs/api.md, for routes and for `--json`.
namespace seckill::http {

boost::json::object to_json(const domain::Order& order, const domain::Zone& zone);
boost::json::object to_json(const domain::HistoryEntry& entry, const domain::Zone& zone);
boost::json::object to_json(const domain::Event& event, const domain::Zone& zone);
boost::json::object to_json(const operations::SaleView& view, const domain::Zone& zone);
boost::json::object to_json(const gateway::Offer& offer, const domain::Zone& zone);
/// As an item of hmdp's voucher list.
boost::json::object to_hmdp_json(const gateway::Offer& offer, const domain::Zone& zone);
boost::json::object to_json(const domain::Audit& audit);
boost::json::object to_json(const domain::Activity& activity);

template <typename Range, typename... Context>
boost::json::array to_json_list(const Range& items, const Context&... context) {
    boost::json::array list;
    for (const auto& item : items) list.push_back(to_json(item, context...));
    return list;
}

}  // namespace seckill::http
