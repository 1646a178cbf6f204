#include "api/envelope.hpp"

#include <cstdlib>

#include <fmt/compile.h>
#include <boost/json/serialize.hpp>

#include "api/views.hpp"
#include "base/text.hpp"

namespace seckill::api {
namespace {

namespace json = boost::json;

constexpr std::string_view retry_header = "Retry-After: 1\r\n";

Wording wording_of(Outcome outcome) {
    const auto code = name(outcome);
    switch (outcome) {
        case Outcome::won:
        case Outcome::entered:
        case Outcome::unauthorized:
            return {code};
        case Outcome::no_such_sale:
            return wording_of(Denial::no_such_sale);
        case Outcome::duplicate:
            return {code, "You have already ordered this voucher", "该用户重复下单"};
        case Outcome::paused:
            return {code, "The sale is paused", "秒杀已暂停，请稍后再试"};
        case Outcome::not_started:
            return {code, "The sale has not started", "秒杀尚未开始"};
        case Outcome::ended:
            return {code, "The sale has ended", "秒杀已经结束"};
        case Outcome::sold_out:
            return {code, "Sold out", "库存不足"};
        case Outcome::busy:
            return {code, "The service is busy; try again", "目前网络正忙，请重试"};
        case Outcome::unconfirmed:
            return {code, "The result is not known yet; try again to see it", "抢购结果尚未确认，请重试查看"};
        case Outcome::over_limit:
            return {code, "That is more than one order may have", "超过了单笔限购数量"};
        case Outcome::not_enough:
            return {code, "Fewer units are left than you asked for", "剩余库存不足所选数量"};
        case Outcome::campaign_limit:
            return {code, "You already hold another sale of this campaign", "同一活动每人只能参加一场"};
        case Outcome::not_eligible:
            return {code, "This sale is for a group that you are not in", "本场仅限指定用户参加"};
        case Outcome::forfeited:
            return {code, "You let an order of this sale or campaign go, and cannot buy again",
                    "订单已取消或超时，不能再次购买"};
        case Outcome::draw_pending:
            return {code, "This sale is drawn among its entries; enter instead", "本场为抽签发售，请先登记"};
        case Outcome::no_line:
            return {code, "This sale has no wait list", "本场不支持排队"};
        case Outcome::no_entry:
            return {code, "You have no entry in this sale", "尚未登记"};
        case Outcome::line_full:
            return {code, "The line is full", "排队人数已满"};
    }
    std::abort();
}

Wording wording_of(const Verdict& verdict) {
    const auto code = name(verdict.outcome);
    if (verdict.units_left)
        return {code, "That is more than one buyer may have in this campaign", "超过了本活动的每人限购数量"};
    if (verdict.is_banned) return {code, "You cannot take part in this sale", "您无法参加本场活动"};
    return wording_of(verdict.outcome);
}

std::string_view in_language(const Wording& wording, Language language) {
    return language == Language::chinese ? wording.chinese : wording.english;
}

http::Response reply_to_denied(const Denied& denied, int status, Language language) {
    const auto wording = wording_of(denied.why);
    json::object details;
    if (denied.state) details["state"] = name(*denied.state);
    auto response = failure(status, wording.code, in_language(wording, language), details);
    if (denied.why == Denial::order_queued) response.headers = retry_header;
    return response;
}

}  // namespace

http::Response success(const json::value& data) {
    return {.body = R"({"success":true,"data":)" + json::serialize(data) + '}',
            .headers = "Cache-Control: no-store\r\n"};
}

void add_to_envelope(http::Response& response, std::string_view field, const json::value& value) {
    response.body.insert(response.body.size() - 1, fmt::format(R"(,"{}":{})", field, json::serialize(value)));
}

http::Response success_page(json::array items, const std::optional<std::string>& next) {
    auto response = success(std::move(items));
    if (next) add_to_envelope(response, "next", json::string_view{*next});
    return response;
}

http::Response failure(int status, std::string_view code, std::string_view message,
                       const json::object& details) {
    json::object body{{"success", false}, {"code", code}, {"errorMsg", message}};
    body.insert(details.begin(), details.end());
    return {.status = status, .body = json::serialize(body)};
}

http::Response reply_to_invalid(const Invalid& invalid) {
    return failure(400, "invalid", invalid.what(), {{"field", invalid.field()}});
}

/// This is the reply that a million buyers get, so it builds no JSON tree.
http::Response reply_to_buyer(const Verdict& verdict, Language language) {
    if (verdict.outcome == Outcome::unauthorized)
        return {.status = 401, .headers = "WWW-Authenticate: Bearer\r\n"};
    if (verdict.outcome == Outcome::won) {
        const auto id = number(*verdict.order);
        return {.body = fmt::format(FMT_COMPILE(R"({{"success":true,"data":{},"orderId":"{}"}})"), id, id)};
    }
    if (verdict.outcome == Outcome::entered) return success(to_json(*verdict.entry));
    const auto wording = wording_of(verdict);
    http::Response response;
    auto& body = response.body;
    body.reserve(160);
    body.append(R"({"success":false,"code":")")
        .append(wording.code)
        .append(R"(","errorMsg":")")
        .append(in_language(wording, language));
    if (verdict.order) body.append(R"(","orderId":")").append(std::to_string(number(*verdict.order)));
    body += '"';
    const std::string_view figure = verdict.units_left                           ? "unitsLeft"
                                    : verdict.outcome == Outcome::over_limit     ? "maxQuantity"
                                    : verdict.outcome == Outcome::not_enough     ? "stock"
                                    : verdict.outcome == Outcome::campaign_limit ? "voucherId"
                                                                                 : "";
    if (!figure.empty())
        body += fmt::format(R"(,"{}":{})", figure, verdict.units_left.value_or(verdict.figure));
    body += '}';
    if (verdict.outcome == Outcome::busy || verdict.outcome == Outcome::unconfirmed)
        response.headers = retry_header;
    return response;
}

http::Response reply_to_buyer(const Denied& denied, Language language) {
    return reply_to_denied(denied, 200, language);
}

http::Response reply_to_shop(const Denied& denied) {
    const bool unknown = denied.why == Denial::no_such_sale || denied.why == Denial::no_such_order ||
                         denied.why == Denial::no_draw || denied.why == Denial::no_such_payment ||
                         denied.why == Denial::no_such_campaign || denied.why == Denial::no_such_entry;
    return reply_to_denied(denied,
                           unknown                              ? 404
                           : denied.why == Denial::order_queued ? 503
                                                                : 409,
                           Language::english);
}

http::Response try_again_for_shop(Outcome outcome, std::string_view cause) {
    const std::string lead =
        outcome == Outcome::busy ? "Try again: " : "The change may have been made; ask again to see: ";
    auto response = failure(503, name(outcome), lead + printable(cause, 1000));
    response.headers = retry_header;
    return response;
}

void add_warnings(http::Response& response, const std::vector<std::string>& warnings) {
    constexpr std::string_view start = R"({"success":)";
    if (warnings.empty()) return;
    const json::array list(warnings.begin(), warnings.end());
    if (response.body.starts_with(start)) {
        add_to_envelope(response, "warnings", list);
    } else if (response.shared_body.text.starts_with(start)) {
        response.body = fmt::format(R"({{"warnings":{},)", json::serialize(list));
        response.shared_body.text.remove_prefix(1);
    }
}

}  // namespace seckill::api
