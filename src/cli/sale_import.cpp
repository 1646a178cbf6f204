#include "cli/sale_import.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <memory>
#include <system_error>

#include <fmt/core.h>
#include <boost/json/serialize.hpp>

#include "api/routes/import.hpp"
#include "base/text.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

struct ImportWords {
    std::string file;
    std::optional<std::string> dates;
    sales::SheetOptions sheet{.from_command_line = true};
    bool dry_run = false;
    bool json = false;
};

std::string read_sheet_file(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    auto& input = path == "-" ? std::cin : file;
    std::string bytes(sales::most_sheet_bytes + 1, '\0');
    input.read(bytes.data(), std::ssize(bytes));
    bytes.resize(input.gcount());
    if (bytes.size() > sales::most_sheet_bytes)
        throw UsageError{
            fmt::format("{} is larger than {} MiB; split it", path, sales::most_sheet_bytes >> 20U)};
    if (!input.eof()) throw UsageError{"cannot read " + path + ": " + std::generic_category().message(errno)};
    return bytes;
}

/// A line for each sale, with every field as it was read. A title is repeated at the end, where a wrong
/// encoding is seen however long the list is.
void print_import(const boost::json::object& report) {
    for (const auto& each : report.at("sales").as_array()) {
        const auto& sale = each.as_object();
        auto line = fmt::format("row {:<5} {:<7} {:>7} ", sale.at("row").to_number<std::int64_t>(),
                                std::string_view{sale.at("result").as_string()},
                                sale.contains("id") ? boost::json::serialize(sale.at("id")) : "");
        for (const auto& [field, value] : sale) {
            if (field == "row" || field == "result" || field == "id") continue;
            line += fmt::format(" {}={}", std::string_view{field},
                                printable(boost::json::serialize(value), 8192));
        }
        print_exactly(line + '\n');
    }
    const bool is_workbook = report.contains("worksheet");
    print_exactly(fmt::format("read {} {}, with titles like \"{}\"\n", is_workbook ? "worksheet" : "as",
                              std::string_view{report.at(is_workbook ? "worksheet" : "encoding").as_string()},
                              printable(report.at("sampleTitle").as_string())));
    print_exactly(fmt::format("{} {}, {} already there\n", report.at("new").as_int64(),
                              report.at("dryRun").as_bool() ? "to create" : "created",
                              report.at("existing").as_int64()));
}

int run_import(const Command& command, const ImportWords& words) {
    sales::ImportOrder order{.sheet = words.sheet, .dry_run = words.dry_run, .actor = by_command_line};
    order.sheet.dates = sales::parse_date_order(words.dates);
    const auto bytes = read_sheet_file(words.file);
    ReadyStores stores{command.settings()};
    sales::SheetOutline outline;
    const auto content = sales::import_sales(stores, bytes, order, outline);
    const auto report = api::import_to_json(content, words.dry_run, stores.mysql.options().zone);
    if (words.json) {
        print_json(report);
    } else {
        print_import(report);
    }
    std::fflush(stdout);  // The warnings come last, where a long list does not hide them.
    for (const auto& warning : content.warnings) fmt::print(stderr, "seckill: {}\n", warning.text);
    return 0;
}

}  // namespace

void add_sale_import(Command sale) {
    auto command = sale.add(
        "import", fmt::format("Create a sale for each row of an .xlsx or CSV file, up to {}; all or none",
                              sales::most_sheet_rows));
    const auto words = std::make_shared<ImportWords>();
    command.option(
        "FILE", words->file,
        "With the columns sku, title, price like 19.99, stock, beginTime, endTime and any other field; "
        "- for standard input",
        Command::Need::required);
    command.flag("--dry-run", words->dry_run, "Check the file and show what was read; create nothing");
    command.option("--encoding", words->sheet.encoding,
                   "Of a CSV file that is not UTF-8, like GBK or windows-1252");
    command.option("--worksheet", words->sheet.worksheet, "Its name, if a workbook has several with sales");
    command.option("--column", words->sheet.columns,
                   "A column under another name, like title=Name; A|B is the first that is filled, A+B joins "
                   "them, and nothing means none");
    command.option("--set", words->sheet.values, "One value for all rows, like stock=10");
    command.option("--fill-down", words->sheet.fill_down, "A field whose empty cell repeats the one above");
    command.option("--skip-without", words->sheet.skip_without, "A field without which a row is left out");
    command.option("--dates", words->dates, "day-first or month-first, for dates like 11/12/2027");
    command.flag("--json", words->json, "Print JSON");
    command.runs([command, words] { return run_import(command, *words); });
}

}  // namespace seckill::cli
