#pragma once

#include <boost/json/object.hpp>

#include "audit/differences.hpp"
#include "buyers/erase.hpp"
#include "buyers/look_up.hpp"
#include "keeper/loss_report.hpp"
#include "keeper/rebuild.hpp"
#include "line/draw.hpp"
#include "model/activity.hpp"
#include "model/order.hpp"
#include "orders/payments.hpp"
#include "orders/set_aside.hpp"
#include "purchase/shop_window.hpp"
#include "sales/actions.hpp"
#include "sales/campaigns.hpp"
#include "sales/view.hpp"

/// The JSON of docs/api.md, for routes and for `--json`.
namespace seckill::api {

/// Whether `JSON.parse` may change this id, so that a reply must also give it as text.
constexpr bool javascript_rounds(std::int64_t id) {
    return id >= std::int64_t{1} << 53U;
}

boost::json::object to_json(const Order& order, const Zone& zone, boost::json::storage_ptr memory = {});
boost::json::object to_json(const HistoryEntry& entry, const Zone& zone);
boost::json::object to_json(const Event& event, const Zone& zone);
boost::json::object to_json(const Takings& takings, const std::string& currency);
boost::json::object to_json(const orders::StrayPayment& payment, const Zone& zone);
boost::json::object to_json(const sales::SaleView& view, const Zone& zone);
boost::json::object to_json(const sales::CampaignView& view, const Zone& zone);
boost::json::object to_json(const buyers::Dossier& dossier, const Zone& zone);
boost::json::object to_json(const login::Ban& ban, const Zone& zone);
boost::json::object to_json(const buyers::Erasure& erasure);
boost::json::object to_json(const purchase::Offer& offer, const Zone& zone);
/// As an item of hmdp's voucher list.
boost::json::object to_hmdp_json(const purchase::Offer& offer, const Zone& zone);
boost::json::object to_json(const audit::Audit& audit);
boost::json::object to_json(const keeper::Repair& repair);
boost::json::object to_json(const keeper::Recovery& recovery, const Zone& zone);
boost::json::object to_json(const orders::SetAside& order, const Zone& zone);
boost::json::object to_json(const sales::Action& action, const Zone& zone);
/// As its buyer sees it, and as the shop does.
boost::json::object to_json(const PlacedEntry& placed);
boost::json::object to_json_with_buyer(const PlacedEntry& placed);
boost::json::object to_json(const LineEvent& event, const Zone& zone);
boost::json::object to_json(const Sale& sale, const line::Draw& draw, const Zone& zone);
boost::json::object to_json(const Activity& activity);

template <typename Range, typename... Context>
boost::json::array to_json_list(const Range& items, const Context&... context) {
    boost::json::array list;
    for (const auto& item : items) list.push_back(to_json(item, context...));
    return list;
}

}  // namespace seckill::api
