#include "cli/sale_flags.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/text.hpp"
#include "settings/duration.hpp"
#include "settings/words.hpp"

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

boost::json::value number_or_text(const std::string& word) {
    const auto whole = parse_whole_number(word);
    return whole ? boost::json::value(*whole) : boost::json::string{word};
}

boost::json::value flag_value(const Field& field, const std::string& word) {
    const auto convert = [&]<typename T>(const T&) -> boost::json::value {
        if (word.empty() && !std::is_assignable_v<T&, std::string>) return nullptr;
        if (std::is_assignable_v<T&, std::string>) return boost::json::string{word};
        if (std::is_assignable_v<T&, std::chrono::seconds> && !parse_whole_number(word))
            return std::chrono::ceil<std::chrono::seconds>(parse_duration(word)).count();
        return number_or_text(word);
    };
    const Terms any;
    return field.visit(convert, any);
}

}  // namespace

SaleFlags::SaleFlags(Command command, Purpose purpose) : purpose_{purpose} {
    command.option("--file", file_, "The fields as JSON, as in the HTTP API; - for standard input");
    for (const auto& field : sale_fields()) {
        if (!field.flag.empty() && (field.editable || purpose == Purpose::create))
            command.option(field.flag, flags_[&field], field.help);
    }
    if (purpose == Purpose::create) command.option("--stock", stock_, "How many units");
}

Input SaleFlags::fields(const Zone& zone) const {
    auto fields = file_ ? Input::from_body(read_voucher_file(*file_)) : Input{{}};
    for (const auto& [field, word] : flags_) {
        if (!word) continue;
        // An edit takes a rule away like this. For a new sale it is a script's variable that was never set.
        if (purpose_ == Purpose::create && field->is_rule && trim(*word).empty())
            throw UsageError{std::string{field->flag} +
                             " is empty; for a sale without this rule, leave it out"};
        fields.set(field->name, flag_value(*field, *word));
    }
    if (stock_) fields.set("stock", number_or_text(*stock_));
    if (file_ || purpose_ == Purpose::edit) return fields;

    if (!fields.mentions("payValue"))
        throw UsageError{
            "--pay-value is required: the price in the currency's minor unit, or 0 for a free sale"};
    const auto by_default = [&](std::string_view field, const boost::json::value& value) {
        if (!fields.mentions(field)) fields.set(field, value);
    };
    const auto begin =
        fields.time("beginTime", zone).value_or(std::chrono::floor<std::chrono::seconds>(current_time()));
    by_default("title", "Flash sale");
    by_default("shopId", 1);
    by_default("actualValue", fields.integer("payValue", 0).value_or(0));
    by_default("beginTime", boost::json::string{zone.format(begin)});
    by_default("endTime", boost::json::string{zone.format(begin + std::chrono::days{1})});
    return fields;
}

}  // namespace seckill::cli
