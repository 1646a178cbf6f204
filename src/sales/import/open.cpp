#include "sales/import/open.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include "base/text.hpp"
#include "model/denial.hpp"
#include "sales/import/columns.hpp"
#include "sales/import/csv_grid.hpp"
#include "sales/import/xlsx/workbook.hpp"

namespace seckill::sales {
namespace {

/// ICU puts one of these two where bytes are no text.
bool is_garbled(std::string_view text) {
    return text.find("\uFFFD") != std::string_view::npos || text.find('\x1A') != std::string_view::npos;
}

/// The first title that shows the encoding, or else the first cell of any column that does.
std::string telling_title(const Grid& grid, const ColumnChoices& choices) {
    const auto header = find_header(grid, choices.name_test());
    std::string other_cell;
    for (std::size_t index = 0; index < grid.rows.size(); ++index) {
        const auto& cells = grid.rows[index].cells;
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (!shows_its_encoding(cells[at].text)) continue;
            if (index > header.index && choices.names_title(grid.rows[header.index].at(at).text))
                return cells[at].text;
            if (other_cell.empty()) other_cell = cells[at].text;
        }
    }
    return other_cell;
}

/// Short texts are valid in several encodings, and only a person can tell which of them makes sense.
std::vector<Reading> likely_readings(std::string_view bytes, const ColumnChoices& choices) {
    std::vector<Reading> readings;
    for (const char* encoding : {"UTF-8", "GBK", "GB18030", "Big5", "Shift_JIS", "windows-1252"}) {
        const auto text = to_utf8(bytes, encoding);
        if (is_garbled(text)) continue;
        auto title = printable(telling_title(read_csv(text, choices.name_test()), choices), 60);
        if (!title.empty() && std::ranges::count(readings, title, &Reading::title) == 0)
            readings.push_back({encoding, std::move(title)});
    }
    return readings;
}

SheetProblem first_garbled_cell(const Grid& grid) {
    for (const auto& row : grid.rows) {
        const auto cell = std::ranges::find_if(row.cells, is_garbled, &SheetCell::text);
        if (cell != row.cells.end()) return {row.number, column_letter(cell - row.cells.begin())};
    }
    return {};
}

OpenedSheet open_csv(std::string_view bytes, const SheetOptions& options, const ColumnChoices& choices,
                     SheetOutline& outline) {
    if (options.encoding.empty() || to_utf8("a", options.encoding.c_str()).empty())
        throw Invalid{"encoding", "must be the name of an encoding, like GBK, Big5 or windows-1252"};
    if (options.worksheet) throw Invalid{"worksheet", "is for a workbook, and this file is none"};
    const auto text = to_utf8(bytes, options.encoding.c_str());
    if (trim(text).empty()) throw BadSheet{{.cause = phrase("the file is empty", "文件是空的")}};
    UErrorCode status = U_ZERO_ERROR;
    const char* const marked =
        ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), nullptr, &status);
    const auto encoding = marked != nullptr ? marked : printable(options.encoding);

    auto grid = read_csv(text, choices.name_test());
    if (!is_garbled(text)) {
        outline.columns = outline_columns(grid, choices.name_test());
        return {divide_at_header(std::move(grid), choices.name_test()), encoding};
    }

    auto problem = first_garbled_cell(grid);
    problem.readings = likely_readings(bytes, choices);
    std::string options_to_try = ", or name the encoding in which this reads right:";
    for (const auto& [name, title] : problem.readings)
        options_to_try += fmt::format("\n  {:<24} \"{}\"", options.advise("encoding", name), title);
    problem.cause = phrase(
        "{}is not {} text; save the sheet as .xlsx or CSV UTF-8{}",
        "{}不是 {} 文本；请将表格另存为 .xlsx 或 CSV UTF-8{}",
        problem.row == 0 ? phrase("the file ", "文件") : Phrase{}, encoding,
        problem.readings.empty()
            ? Phrase{}
            : technical(options_to_try, phrase(", or choose the encoding in which the title reads right",
                                               "，或选择能正确显示标题的编码")));
    throw BadSheet{problem};
}

Phrase names_of_worksheets(const std::vector<xlsx::Worksheet>& worksheets) {
    Phrase names;
    for (const auto& each : worksheets) {
        const auto name = each.is_hidden ? phrase("{} (hidden)", "{}（已隐藏）", quoted_cell(each.name))
                                         : verbatim(quoted_cell(each.name));
        names = names.text.empty() ? name : phrase("{}, {}", "{}、{}", names, name);
    }
    return names;
}

xlsx::Worksheet worksheet_named(const xlsx::Workbook& workbook, std::string_view name) {
    for (const auto& each : workbook.worksheets()) {
        if (equal_ignoring_case(each.name, name)) return each;
    }
    throw BadSheet{
        {.cause = phrase("there is no worksheet {}; the workbook has {}", "没有工作表 {}；工作簿中有 {}",
                         quoted_cell(name), names_of_worksheets(workbook.worksheets()))}};
}

/// The only visible worksheet that can be meant. Neither being first nor being open makes one the right one.
xlsx::Worksheet worksheet_with_sales(xlsx::Workbook& workbook, const SheetOptions& options,
                                     const ColumnChoices& choices, std::vector<Phrase>& warnings) {
    std::vector<xlsx::Worksheet> filled;
    std::vector<xlsx::Worksheet> with_columns;
    for (const auto& each : workbook.worksheets()) {
        const auto first = workbook.read(each, rows_searched_for_header);
        if (first.rows.empty() && !first.problem) continue;
        filled.push_back(each);
        // One name may be a word in somebody's notes.
        if (!each.is_hidden && (first.problem || find_header(first, choices.name_test()).names > 1))
            with_columns.push_back(each);
    }
    if (filled.empty()) throw BadSheet{{.cause = phrase("the workbook is empty", "工作簿是空的")}};
    if (filled.size() == 1 && !filled.front().is_hidden) return filled.front();
    if (with_columns.size() != 1) {
        const auto& offered = with_columns.empty() ? filled : with_columns;
        throw BadSheet{
            {.cause = phrase("the sales may be in any of the worksheets {}; {}",
                             "工作表 {} 中都可能有活动；{}", names_of_worksheets(offered),
                             technical("name one, like " + options.advise("worksheet", offered.front().name),
                                       phrase("choose one", "请选择一个")))}};
    }
    for (const auto& each : filled) {
        if (each.part == with_columns.front().part) continue;
        warnings.push_back(phrase("Worksheet {} {}, and was ignored.", "工作表 {} {}，已忽略。",
                                  quoted_cell(each.name),
                                  each.is_hidden ? phrase("is hidden", "是隐藏的")
                                                 : phrase("does not name the columns", "没有可识别的列名")));
    }
    return with_columns.front();
}

OpenedSheet open_workbook(std::string_view bytes, const SheetOptions& options, const ColumnChoices& choices,
                          SheetOutline& outline) {
    xlsx::Workbook workbook{bytes};
    outline.worksheets.reserve(workbook.worksheets().size());
    for (const auto& each : workbook.worksheets())
        outline.worksheets.push_back({printable(each.name), each.is_hidden});
    OpenedSheet opened;
    const auto worksheet = options.worksheet
                               ? worksheet_named(workbook, *options.worksheet)
                               : worksheet_with_sales(workbook, options, choices, opened.warnings);
    opened.worksheet = printable(worksheet.name);
    auto grid = workbook.read(worksheet, most_rows_read);
    outline.columns = outline_columns(grid, choices.name_test());
    opened.sheet = divide_at_header(std::move(grid), choices.name_test());
    // No cell can slip to the right, as in a CSV file, so one beyond the names is only a note.
    auto& names = opened.sheet.header.cells;
    for (const auto& row : opened.sheet.rows) names.resize(std::max(names.size(), row.cells.size()));
    return opened;
}

}  // namespace

OpenedSheet open_sheet(std::string_view bytes, const SheetOptions& options, SheetOutline& outline) {
    const ColumnChoices choices{options};
    // Excel keeps an encrypted .xlsx in the container of its old format.
    if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw BadSheet{{.cause = phrase("this is an old .xls workbook, or one with a password; save a copy "
                                        "as .xlsx, without a password",
                                        "这是旧版 .xls 工作簿，或设有密码；请另存为不带密码的 .xlsx")}};
    }
    return bytes.starts_with("PK\x03\x04") ? open_workbook(bytes, options, choices, outline)
                                           : open_csv(bytes, options, choices, outline);
}

bool shows_its_encoding(std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; });
}

}  // namespace seckill::sales
