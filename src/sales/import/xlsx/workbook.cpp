#include "sales/import/xlsx/workbook.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "sales/import/cells.hpp"

namespace seckill::sales::xlsx {
namespace {

constexpr std::size_t most_worksheets = 256;
constexpr std::size_t most_strings = 1'000'000;
constexpr std::size_t most_formats = 100'000;
constexpr std::size_t most_links = 10'000;
constexpr std::size_t longest_part_name = 256;

/// The things are named in English and in Chinese.
void require_room(std::size_t count, std::size_t most, std::string_view things, std::string_view in_chinese) {
    if (count < most) return;
    throw BadSheet{
        {.cause = phrase("the workbook has more than {0} {1}; copy the sales into a new one",
                         "工作簿中的{2}超过 {0} 个；请把活动复制到新的工作簿", most, things, in_chinese)}};
}

/// One part's reference to another.
struct Link {
    std::string id;
    /// Like `worksheet` or `styles`.
    std::string kind;
    std::string part;
};

/// Those of the package itself if `part` is empty.
std::vector<Link> links_of(Package& package, const std::filesystem::path& part) {
    const auto folder = part.parent_path();
    std::vector<Link> links;
    const auto open = [&](const Element& element) {
        const auto type = element["Type"];
        const auto target = element["Target"];
        if (element.name != "Relationship" || target.size() > longest_part_name) return;
        require_room(links.size(), most_links, "parts", "部件");
        links.push_back({std::string{element["Id"]}, std::string{type.substr(type.rfind('/') + 1)},
                         (folder / target).lexically_normal().relative_path()});
    };
    const std::string list = folder / "_rels" / (part.filename().string() + ".rels");
    if (package.has(list)) package.read(list, {.open = open});
    return links;
}

/// Empty if there is none.
std::string part_of_kind(const std::vector<Link>& links, std::string_view kind) {
    const auto found = std::ranges::find(links, kind, &Link::kind);
    return found == links.end() ? "" : found->part;
}

[[noreturn]] void refuse_other_kind_of_file() {
    throw BadSheet{{.cause = phrase("this is no .xlsx workbook, but another kind of file, such as .ods, "
                                    ".numbers, .xlsb or .zip; save or export its sheet as .xlsx or CSV",
                                    "这不是 .xlsx 工作簿，而是 .ods、.numbers、.xlsb 或 .zip "
                                    "等其他文件；请另存或导出为 .xlsx 或 CSV")}};
}

}  // namespace

Workbook::Workbook(std::string_view bytes) : package_{bytes} {
    const auto main_part = part_of_kind(links_of(package_, ""), "officeDocument");
    if (!main_part.ends_with(".xml")) refuse_other_kind_of_file();
    const auto links = links_of(package_, main_part);
    std::size_t tabs = 0;
    const auto open = [&](const Element& element) {
        if (element.parent.empty() && element.name != "workbook") refuse_other_kind_of_file();
        if (element.name == "workbookPr" && element.is_set("date1904")) shared_.dates = DateSystem::from_1904;
        if (element.name == "calcPr") shared_.awaits_calculation = element.is_set("fullCalcOnLoad");
        if (element.name != "sheet" || element.parent != "sheets") return;
        require_room(tabs++, most_worksheets, "worksheets", "工作表");
        const auto link = std::ranges::find(links, element["id"], &Link::id);
        if (link == links.end()) refuse_damaged("a worksheet is missing");
        if (link->kind != "worksheet") return;  // A chart can have a tab of its own.
        worksheets_.push_back({.name = unescaped(element["name"]),
                               .is_hidden = element["state"] == "hidden" || element["state"] == "veryHidden",
                               .part = link->part});
    };
    package_.read(main_part, {.open = open});
    if (worksheets_.empty()) refuse_damaged("it has no worksheet");
    if (const auto part = part_of_kind(links, "sharedStrings"); package_.has(part)) read_strings(part);
    if (const auto part = part_of_kind(links, "styles"); package_.has(part)) read_formats(part);
}

Grid Workbook::read(const Worksheet& worksheet, std::size_t most_rows) {
    return read_worksheet(package_, worksheet.part, shared_, most_rows);
}

void Workbook::read_strings(const std::string& part) {
    std::string pieces;
    const auto close = [&](const Element& element, std::string_view text) {
        if (is_piece_of_string(element)) pieces += text;
        if (element.name != "si") return;
        require_room(shared_.strings.size(), most_strings, "different texts", "不同文本");
        shared_.strings.push_back(tidy_cell(unescaped(std::exchange(pieces, {}))));
    };
    package_.read(part, {.close = close});
}

void Workbook::read_formats(const std::string& part) {
    std::map<std::int64_t, NumberFormat> with_codes;
    const auto open = [&](const Element& element) {
        const auto id = parse_integer(element["numFmtId"]).value_or(0);
        require_room(std::max(with_codes.size(), shared_.formats.size()), most_formats, "formats", "格式");
        if (element.name == "numFmt" && element.parent == "numFmts") {
            with_codes[id] = format_with_code(element["formatCode"]);
        } else if (element.name == "xf" && element.parent == "cellXfs") {
            shared_.formats.push_back(with_codes.contains(id) ? with_codes[id] : built_in_format(id));
        }
    };
    package_.read(part, {.open = open});
}

}  // namespace seckill::sales::xlsx
