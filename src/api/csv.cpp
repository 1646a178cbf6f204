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

/// Whether a spreadsheet would run a cell with this text. It may drop blanks and quotes at the start.
bool starts_formula(std::string_view text) {
    text = trim(text);
    while (text.starts_with('"')) text = trim(text.substr(1));
    // Spreadsheets for Chinese and Japanese also start a formula at the full-width signs.
    constexpr std::array formula_signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    return std::ranges::any_of(formula_signs, [&](const char* sign) { return text.starts_with(sign); });
}

/// A spreadsheet that separates cells by semicolons or tabs does not see our quotes, because they follow a
/// comma. For it a new cell starts after each such separator and each line break within the text.
std::string without_formulas(std::string_view text) {
    std::string safe = text.find_first_of("\t\r\n") == 0 ? "'" : "";
    while (!text.empty()) {
        const auto cell = text.substr(0, std::min(text.find_first_of(";\t\r\n"), text.size() - 1) + 1);
        if (starts_formula(cell)) safe += '\'';
        safe += cell;
        text.remove_prefix(cell.size());
    }
    return safe;
}

/// A spreadsheet keeps 15 digits of a number.
std::string csv_number(std::optional<std::int64_t> value) {
    const auto digits = value ? std::to_string(*value) : "";
    return digits.size() > 15 ? csv_text(digits) : digits;
}

}  // namespace

std::string csv_text(std::string_view text) {
    if (trim(text).empty()) return csv_quoted(text);
    const auto plain = [](unsigned char sign) {
        return std::isalnum(sign) != 0 ||
               std::string_view{"._-/:"}.find(static_cast<char>(sign)) != std::string_view::npos;
    };
    if (text.front() >= '0' && text.front() <= '9' && std::ranges::all_of(text, plain))
        return csv_quoted(fmt::format("=\"{}\"", text));
    return csv_quoted(without_formulas(text));
}

std::string CsvExport::header() {
    return "\xEF\xBB\xBForderId,voucherId,userId,state,payValue,paymentId,payType,createTime,payBy,payTime,"
           "useTime,refundTime,quantity,subject,sku,redeemedQuantity,refundedQuantity,refundedValue,"
           "payMethod,"
           "currency,amountUnit\r\n";
}

std::string CsvExport::next_rows(Reader& mysql) {
    filter_.limit = 1000;
    const auto time = [this](std::optional<Instant> instant) {
        return instant ? zone_.format(*instant) : "";
    };
    const auto amount_unit = mysql.options().currency.minor_unit();
    std::string rows;
    for (const auto& order : orders::find_stored(mysql, filter_)) {
        rows += fmt::format(
            "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},", csv_number(number(order.id)),
            csv_number(number(order.sale)), csv_number(number(order.buyer)), name(order.state),
            csv_number(order.pay_value), order.payment_id ? csv_text(*order.payment_id) : "",
            order.was_paid() ? csv_number(order.pay_type) : "", time(order.create_time), time(order.pay_by),
            time(order.pay_time), time(order.use_time), time(order.refund_time), order.quantity,
            order.subject.empty() ? csv_number(number(order.buyer)) : csv_text(order.subject),
            order.sku ? csv_text(*order.sku) : "");
        rows += fmt::format("{},{},{},{},{},{}\r\n", order.redeemed_quantity, order.refunded_quantity,
                            csv_number(order.refunded_value),
                            order.pay_method ? csv_text(*order.pay_method) : "", order.currency, amount_unit);
        filter_.after = order.id;
    }
    return rows;
}

}  // namespace seckill::api
