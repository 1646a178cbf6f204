#include "cli/sale/input.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "cli/duration.hpp"
#include "cli/words.hpp"

namespace seckill::cli {
namespace {

std::string read_voucher_file(const std::string& path) {
    constexpr std::streamsize limit = 64L * 1024;
    std::ifstream file{path, std::ios::binary};
    if (!file && path != "-")
        throw UsageError{"cannot read " + path + ": " + std::generic_category().message(errno)};
    auto& input = path == "-" ? std::cin : file;
    std::string bytes(limit + 1, '\0');
    input.read(bytes.data(), limit + 1);
    if (input.gcount() > limit) throw UsageError{path + " is larger than 64 KiB"};
    if (!input.eof()) throw UsageError{"cannot read " + path};
    bytes.resize(input.gcount());
    return bytes;
}

boost::json::value flag_value(std::string_view field, const std::string& word) {
    const bool text = field == "title" || field == "subTitle" || field == "rules";
    if (const auto whole = text ? std::nullopt : parse_whole_number(word)) return *whole;
    if (field == "payWithin") return std::chrono::ceil<std::chrono::seconds>(parse_duration(word)).count();
    return boost::json::string{word};
}

}  // namespace

SaleInput::SaleInput(Command command, Purpose purpose) : purpose_{purpose} {
    command.option("--file", file_, "The fields as JSON, as in the HTTP API; - for standard input");
    command.option("--title", flags_["title"], "The title");
    command.option("--sub-title", flags_["subTitle"], "The line below it");
    command.option("--rules", flags_["rules"], "The terms of use");
    command.option("--begin", flags_["beginTime"],
                   "When it opens, like \"2027-04-13 10:00\" (new sales: now)");
    command.option("--end", flags_["endTime"], "When it closes (new sales: a day after it opens)");
    if (purpose == Purpose::edit) return;
    command.option("--stock", flags_["stock"], "How many units");
    command.option("--shop", flags_["shopId"], "The shop that lists it (default: 1)");
    command.option("--pay-value", flags_["payValue"], "The price in fen (default: 0)");
    command.option("--actual-value", flags_["actualValue"], "Its worth in fen (default: the price)");
    command.option("--pay-within", flags_["payWithin"],
                   "How long an order may stay unpaid, like 15m (default: for ever)");
}

http::Fields SaleInput::fields(const domain::Zone& zone) const {
    auto fields = file_ ? http::Fields::from_body(read_voucher_file(*file_)) : http::Fields{{}};
    for (const auto& [field, word] : flags_) {
        if (word) fields.set(field, flag_value(field, *word));
    }
    if (file_ || purpose_ == Purpose::edit) return fields;

    const auto by_default = [&](std::string_view field, const boost::json::value& value) {
        if (!fields.mentions(field)) fields.set(field, value);
    };
    const auto begin =
        fields.time("beginTime", zone).value_or(std::chrono::floor<std::chrono::seconds>(domain::now()));
    by_default("title", "Flash sale");
    by_default("shopId", 1);
    by_default("payValue", 0);
    by_default("actualValue", fields.integer("payValue", 0).value_or(0));
    by_default("beginTime", boost::json::string{zone.format(begin)});
    by_default("endTime", boost::json::string{zone.format(begin + std::chrono::days{1})});
    return fields;
}

}  // namespace seckill::cli
