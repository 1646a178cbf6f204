#include <map>
#include <memory>

#include <fmt/core.h>

#include "api/money.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

void print_takings(const boost::json::object& takings, const Currency& currency) {
    if (const auto* const day = takings.if_contains("day")) fmt::print("{}  ", day->as_string().c_str());
    if (const auto* const sale = takings.if_contains("voucherId")) fmt::print("sale {}  ", sale->as_int64());
    const auto figure = [&](const char* name) { return takings.at(name).as_int64(); };
    fmt::print("paid {} for {} units, refunded {} for {} units, net {}\n",
               currency.format(figure("paidValue")), figure("paidUnits"),
               currency.format(figure("refundedValue")), figure("refundedUnits"),
               currency.format(figure("netValue")));
}

}  // namespace

void add_takings(Command root) {
    auto command = root.add("takings", "Show how much money was paid and refunded");
    const auto words = std::make_shared<std::map<std::string_view, std::optional<std::string>>>();
    const auto json = std::make_shared<bool>();
    command.option("--sale", (*words)["voucherId"], "Only of the sale with this id");
    command.option("--campaign", (*words)["campaign"], "Only of this campaign");
    command.option("--from", (*words)["from"], "Only from this time or day on");
    command.option("--to", (*words)["to"], "Only before this time, or until the end of this day");
    command.option("--by", (*words)["by"], "day or sale: a line for each");
    command.flag("--json", *json, "Print JSON");
    command.runs([command, words, json] {
        Input query{{}};
        for (const auto& [field, word] : *words) {
            if (word) query.set(field, boost::json::string{*word});
        }
        ReadyStores stores{command.settings()};
        const auto report = granted(api::report_takings(stores, query));
        if (*json) {
            print_json(report);
        } else {
            for (const auto& each : report.is_array() ? report.get_array() : boost::json::array(1, report))
                print_takings(each.as_object(), stores.mysql.options().currency);
        }
        return 0;
    });
}

}  // namespace seckill::cli
