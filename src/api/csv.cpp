#include "api/csv.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill::api {
namespace {

std::string csv_quoted(std::string_view text) {
    std::string cell = "\"";
    for (const char sign : text) cell.append(sign == '"' ? 2 : 1, sign);
    return cell + '"';
}

/// A spreadsheet keeps 15 digits of a number.
std::string csv_number(std::optional<std::int64_t> value) {
    const auto digits = value ? std::to_string(*value) : "";
    return digits.size() > 15 ? csv_text(digits) : digits;
}

}  // namespace

std::string csv_text(std::string_view text) {
    const auto visible = trim(text);
    if (visible.empty()) return csv_quoted(text);
    const auto plain = [](unsigned char sign) {
        return std::isalnum(sign) != 0 ||
               std::string_view{"._-/:"}.find(static_cast<char>(sign)) != std::string_view::npos;
    };
    if (text.front() >= '0' && text.front() <= '9' && std::ranges::all_of(text, plain))
        return csv_quoted(fmt::format("=\"{}\"", text));
    // Spreadsheets for Chinese and Japanese also start a formula at the full-width signs.
    constexpr std::array formula_signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    const bool risky =
        text.find_first_of("\t\r\n") == 0 ||
        std::ranges::any_of(formula_signs, [&](const char* sign) { return visible.starts_with(sign); });
    return csv_quoted(risky ? fmt::format("'{}", text) : text);
}

std::string CsvExport::header() {
    return "\xEF\xBB\xBForderId,voucherId,userId,state,payValue,paymentId,payType,createTime,payBy,payTime,"
           "useTime,refundTime,quantity,subject,sku\r\n";
}

std::string CsvExport::next_rows(MySql& mysql) {
    filter_.limit = 1000;
    const auto time = [this](std::optional<Instant> instant) {
        return instant ? zone_.format(*instant) : "";
    };
    std::string rows;
    for (const auto& order : orders::find_stored(mysql, filter_)) {
        rows +=
            fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", csv_number(number(order.id)),
                        csv_number(number(order.sale)), csv_number(number(order.buyer)), name(order.state),
                        csv_number(order.pay_value), order.payment_id ? csv_text(*order.payment_id) : "",
                        csv_number(order.pay_type), time(order.create_time), time(order.pay_by),
                        time(order.pay_time), time(order.use_time), time(order.refund_time), order.quantity,
                        order.subject.empty() ? csv_number(number(order.buyer)) : csv_text(order.subject),
                        order.sku ? csv_text(*order.sku) : "");
        filter_.after = order.id;
    }
    return rows;
}

}  // namespace seckill::api
