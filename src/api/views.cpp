#include "api/views.hpp"

#include "model/buyer.hpp"
#include "model/draw.hpp"
#include "model/erased.hpp"
#include "model/refund.hpp"

namespace seckill::api {
namespace {

namespace json = boost::json;

/// Builds an object in which nothing is null and order ids are strings.
class View {
public:
    explicit View(const Zone* zone = nullptr, json::storage_ptr memory = {})
        : zone_{zone}, object_(std::move(memory)) {
        object_.reserve(usual_fields);
    }

    template <typename T>
    View& put(std::string_view field, const T& value) {
        if constexpr (requires { value.has_value(); }) {
            if (value) put(field, *value);
        } else if constexpr (std::same_as<T, OrderId>) {
            object_[field] = std::to_string(number(value));
        } else if constexpr (Id<T>) {
            object_[field] = number(value);
        } else if constexpr (std::same_as<T, Instant>) {
            object_[field] = zone_->format(value);
        } else if constexpr (std::same_as<T, std::chrono::seconds>) {
            object_[field] = value.count();
        } else if constexpr (std::is_enum_v<T>) {
            object_[field] = name(value);
        } else {
            object_[field] = value;
        }
        return *this;
    }

    /// The fields that are `wanted` and have a name in JSON.
    View& put(SaleId id, const Terms& terms, bool (*wanted)(const Field&)) {
        put("id", id);
        for (const auto& field : sale_fields()) {
            if (!field.name.empty() && wanted(field))
                field.visit([&](const auto& value) { put(field.name, value); }, terms);
        }
        return put_shop_text(terms.shop.value_or(0));
    }

    /// Only where it is needed, so that the voucher list stays as hmdp's is.
    View& put_shop_text(std::int64_t shop) {
        return javascript_rounds(shop) ? put("shopIdText", std::to_string(shop)) : *this;
    }

    /// An erased buyer's subject is just the digits of their alias.
    View& put_subject(BuyerId buyer, std::string_view subject) {
        put("subject", subject_of(buyer, subject));
        return is_erased(buyer, subject) ? put("erased", true) : *this;
    }

    json::object take() { return std::move(object_); }

private:
    static constexpr std::size_t usual_fields = 18;

    const Zone* zone_;
    json::object object_;
};

}  // namespace

json::object to_json(const Order& order, const Zone& zone, json::storage_ptr memory) {
    View view{&zone, std::move(memory)};
    view.put("orderId", order.id)
        .put("voucherId", order.sale)
        .put("userId", order.buyer)
        .put("state", order.state);
    view.put("payValue", order.pay_value).put("paymentId", order.payment_id);
    if (order.was_paid()) view.put("payType", order.pay_type).put("payMethod", order.pay_method);
    if (order.state == OrderState::unpaid) view.put("checkoutUntil", order.checkout_until);
    if (const auto pending = pending_refund(order))
        view.put("refundingQuantity", pending->units).put("refundingValue", pending->amount);
    view.put("createTime", order.create_time).put("payBy", order.pay_by).put("payTime", order.pay_time);
    return view.put("useTime", order.use_time)
        .put("refundTime", order.refund_time)
        .put("quantity", order.quantity)
        .put_subject(order.buyer, order.subject)
        .put("sku", order.sku)
        .put("redeemedQuantity", order.redeemed_quantity)
        .put("refundedQuantity", order.refunded_quantity)
        .put("refundedValue", order.refunded_value)
        .put("currency", order.currency)
        .take();
}

json::object to_json(const HistoryEntry& entry, const Zone& zone) {
    View view{&zone};
    view.put("state", entry.state)
        .put("time", entry.time)
        .put("cause", entry.cause)
        .put("by", entry.by)
        .put("units", entry.units)
        .put("amount", entry.amount)
        .put("reason", entry.reason);
    if (!entry.request.empty())
        view.put("requestId", entry.request.request()).put("traceId", entry.request.trace());
    return view.take();
}

json::object to_json(const Event& event, const Zone& zone) {
    View view{&zone};
    view.put("sequence", event.sequence)
        .put("orderId", event.order.order)
        .put("voucherId", event.order.sale)
        .put("userId", event.order.buyer);
    view.put("state", event.state)
        .put("time", event.time)
        .put("cause", event.cause)
        .put("by", event.by)
        .put("quantity", event.order.quantity)
        .put("payValue", event.pay_value)
        .put_subject(event.order.buyer, event.order.subject)
        .put("sku", event.sku);
    view.put("paymentId", event.payment_id).put("payBy", event.pay_by).put("currency", event.currency);
    view.put("units", event.units.value_or(event.order.quantity));
    if (moves_money(event.cause)) view.put("amount", event.amount ? event.amount : event.pay_value);
    return view.take();
}

json::object to_json(const Takings& takings, const std::string& currency) {
    return {{"currency", currency},
            {"paidUnits", takings.paid_units},
            {"paidValue", takings.paid_value},
            {"refundedUnits", takings.refunded_units},
            {"refundedValue", takings.refunded_value},
            {"netValue", takings.net_value()}};
}

json::object to_json(const orders::StrayPayment& payment, const Zone& zone) {
    View view{&zone};
    view.put("paymentId", payment.id).put("orderId", payment.order).put("voucherId", payment.sale);
    view.put("state", payment.return_time ? "returned" : "due");
    view.put("amount", payment.amount).put("currency", payment.currency).put("cause", payment.cause);
    return view.put("time", payment.time)
        .put("returnTime", payment.return_time)
        .put("returnedBy", payment.returned_by)
        .take();
}

json::object to_json(const sales::SaleView& view, const Zone& zone) {
    const auto& sale = view.sale;
    View out{&zone};
    out.put(sale.id, view.standing.terms, [](const Field&) { return true; });
    out.put("state", view.standing.state)
        .put("stock", view.standing.stock)
        .put("waiting", view.standing.waiting);
    out.put("capacity", sale.terms.capacity).put("maxUnits", sale.terms.max_units);
    out.put("total", sale.total)
        .put("stored", sale.total - sale.stock)
        .put("queued", view.queued)
        .put("owed", view.owed);
    out.put("loaded", view.loaded)
        .put("currency", sale.currency)
        .put("takings", to_json(view.takings, sale.currency));
    if (view.standing.terms.paused) out.put("paused", true);
    if (sale.retired) out.put("retired", true);
    View orders;
    for (const auto& [state, count] : view.orders) orders.put(name(state), count);
    if (!view.orders.empty()) out.put("orders", orders.take());
    return out.take();
}

json::object to_json(const sales::CampaignView& view, const Zone& zone) {
    View out;
    out.put("name", view.name).put("capacity", view.terms.capacity).put("maxUnits", view.terms.max_units);
    out.put("stock", view.stock).put("takings", to_json(view.takings, view.currency));
    return out.put("sales", to_json_list(view.sales, zone)).take();
}

json::object to_json(const buyers::Dossier& dossier, const Zone& zone) {
    json::array entries;
    for (const auto& [sale, placed] : dossier.entries) {
        auto entry = to_json(placed);
        entry["voucherId"] = number(sale);
        entries.push_back(std::move(entry));
    }
    View view;
    view.put("subject", subject_of(dossier.buyer.id, dossier.buyer.subject)).put("userId", dossier.buyer.id);
    view.put("orders", to_json_list(dossier.orders, zone)).put("entries", entries);
    if (dossier.ban) view.put("ban", to_json(*dossier.ban, zone));
    return view.take();
}

json::object to_json(const login::Ban& ban, const Zone& zone) {
    return View{&zone}.put("reason", ban.reason).put("by", ban.actor).put("time", ban.time).take();
}

json::object to_json(const buyers::Erasure& erasure) {
    return {{"orders", erasure.orders}, {"entries", erasure.entries}, {"logins", erasure.logins}};
}

json::object to_json(const purchase::Offer& offer, const Zone& zone) {
    const auto& [terms, stock, own_stock, state, now, waiting] = offer.standing.value();
    View view{&zone};
    view.put(offer.voucher.id, terms, [](const Field& field) { return field.shown_to_buyers; });
    view.put("currency", offer.voucher.currency).put("maxUnits", terms.max_units);
    if (!offer.loaded) view.put("loaded", false);
    return view.put("state", state).put("stock", stock).put("waiting", waiting).put("serverTime", now).take();
}

json::object to_hmdp_json(const purchase::Offer& offer, const Zone& zone) {
    View view;
    view.put(offer.voucher.id, offer.voucher.terms,
             [](const Field& field) { return field.shown_to_buyers && field.table == Table::voucher; });
    if (const auto& standing = offer.standing) {
        view.put("stock", standing->stock);
        view.put("beginTime", zone.format_without_offset(standing->terms.begin));
        view.put("endTime", zone.format_without_offset(standing->terms.end));
    }
    return view.take();
}

json::object to_json(const audit::Audit& audit) {
    json::array differences;
    for (const auto& [kind, detail, buyer, order] : audit.differences) {
        View difference;
        difference.put("kind", kind).put("detail", detail).put("userId", buyer);
        // An audit compares numbers, and does not know the subjects behind them.
        if (buyer) difference.put("userIdText", std::to_string(number(*buyer)));
        differences.push_back(difference.put("orderId", order).take());
    }
    View view;
    view.put("voucherId", audit.sale)
        .put("balanced", audit.balanced())
        .put("total", audit.total)
        .put("stock", audit.stock);
    view.put("stored", audit.stored)
        .put("queued", audit.queued)
        .put("owed", audit.owed)
        .put("rejected", audit.rejected);
    return view.put("differenceCount", audit.difference_count).put("differences", differences).take();
}

json::object to_json(const keeper::Repair& repair) {
    auto view = to_json(repair.audit);
    json::array numbers, texts;
    for (const auto buyer : repair.given_up) {
        numbers.emplace_back(number(buyer));
        texts.emplace_back(std::to_string(number(buyer)));
    }
    view["userIds"] = std::move(numbers);
    view["userIdTexts"] = std::move(texts);
    return view;
}

json::object to_json(const keeper::Recovery& recovery, const Zone& zone) {
    const auto list_of = [](std::span<const SaleId> sales) {
        json::array ids;
        for (const auto sale : sales) ids.emplace_back(number(sale));
        return ids;
    };
    json::array losses;
    for (const auto& loss : recovery.losses) {
        View view{&zone};
        view.put("state", name(loss.state)).put("keptUntil", loss.kept_until).put("noticed", loss.noticed);
        losses.push_back(view.put("restored", loss.restored)
                             .put("missing", loss.missing)
                             .put("acceptedBy", loss.accepted_by)
                             .put("voucherIds", list_of(loss.lost_sales))
                             .take());
    }
    json::object report{{"settled", recovery.is_over()},
                        {"restoring", recovery.restoring},
                        {"losses", losses},
                        {"orderCount", recovery.doubtful_count},
                        {"orders", to_json_list(recovery.doubtful_orders, zone)},
                        {"voucherIds", list_of(recovery.lost_sales)}};
    if (const auto& journal = recovery.journal) {
        report["journal"] = View{&zone}
                                .put("reachesBackTo", journal->since)
                                .put("bytes", journal->bytes)
                                .put("limitBytes", recovery.journal_limit)
                                .put("dropped", journal->dropped)
                                .take();
    }
    return report;
}

json::object to_json(const orders::SetAside& order, const Zone& zone) {
    View view{&zone};
    view.put("orderId", order.claim.order)
        .put("voucherId", order.claim.sale)
        .put("userId", order.claim.buyer)
        .put_subject(order.claim.buyer, order.claim.subject);
    return view.put("cause", order.cause).put("since", order.since).take();
}

json::object to_json(const sales::Action& action, const Zone& zone) {
    View view{&zone};
    view.put("id", action.id)
        .put("voucherId", action.sale)
        .put("action", action.verb)
        .put("by", action.actor);
    // A sale never changes its shop, so this is a creation's `to` or a deletion's `from`.
    if (const auto* const shop = action.changes.if_contains("shopId")) {
        for (const auto& side : shop->as_object()) view.put_shop_text(side.value().to_number<std::int64_t>());
    }
    return view.put("time", action.time).put("changes", action.changes).take();
}

json::object to_json(const PlacedEntry& placed) {
    const auto& entry = placed.entry;
    json::object view{
        {"ticket", to_string(entry.ticket)}, {"quantity", entry.quantity}, {"state", placed.state()}};
    if (placed.place > 0) view["place"] = placed.place;
    if (entry.rank > 0) view["rank"] = entry.rank;
    if (entry.order != OrderId{}) view["orderId"] = std::to_string(number(entry.order));
    return view;
}

json::object to_json_with_buyer(const PlacedEntry& placed) {
    auto view = to_json(placed);
    view["userId"] = number(placed.entry.buyer);
    view["subject"] = subject_of(placed.entry.buyer, placed.entry.subject);
    if (is_erased(placed.entry.buyer, placed.entry.subject)) view["erased"] = true;
    return view;
}

json::object to_json(const LineEvent& event, const Zone& zone) {
    auto view = to_json_with_buyer({event.entry});
    view.insert(
        {{"sequence", event.sequence}, {"voucherId", number(event.sale)}, {"time", zone.format(event.time)}});
    return view;
}

json::object to_json(const Sale& sale, const line::Draw& draw, const Zone& zone) {
    View view{&zone};
    view.put("voucherId", sale.id)
        .put("drawTime", sale.terms.draw_time)
        .put("commitment", commitment_of(draw.secret));
    view.put("entries", draw.entries).put("manifestHash", draw.manifest_hash).put("closedTime", draw.closed);
    if (draw.beacon_round) view.put("beaconChain", beacon_chain).put("beaconRound", draw.beacon_round);
    if (draw.seed)
        view.put("secret", draw.secret)
            .put("beaconSignature", draw.beacon_signature)
            .put("seed", draw.seed)
            .put("units", draw.units);
    return view.take();
}

json::object to_json(const Activity& activity) {
    View replies;
    for (std::size_t at = 0; at < activity.replies.size(); ++at) {
        if (at < plain_outcomes || activity.replies[at] > 0)
            replies.put(outcome_names[at], activity.replies[at]);
    }
    View view;
    view.put("time", activity.second.time_since_epoch())
        .put("stock", activity.stock)
        .put("replies", replies.take());
    return view.put("p50", activity.latency_at(0.5)).put("p99", activity.latency_at(0.99)).take();
}

}  // namespace seckill::api
