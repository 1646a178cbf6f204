#include "sales/import/sheet.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill::sales {
namespace {

std::string describe_problems(const std::vector<SheetProblem>& problems) {
    std::string text = "nothing was imported:";
    const auto named = std::min(problems.size(), BadSheet::most_named);
    for (std::size_t at = 0; at < named; ++at) text += (named == 1 ? " " : "\n  ") + problems[at].describe();
    if (named < problems.size()) text += fmt::format("\n  and {} more", problems.size() - named);
    return text;
}

}  // namespace

std::string SheetProblem::describe() const {
    if (row == 0) return cause.text;
    if (column.empty()) return fmt::format("row {}: {}", row, cause.text);
    return fmt::format("row {}, column {}: {}", row, column, cause.text);
}

BadSheet::BadSheet(const std::vector<SheetProblem>& problems)
    : std::invalid_argument{describe_problems(problems)}, first_problems_{problems} {
    first_problems_.resize(std::min(problems.size(), most_named));
}

const SheetCell& SheetRow::at(std::size_t column) const {
    static const SheetCell empty;
    return column < cells.size() ? cells[column] : empty;
}

void Grid::put(SheetRow& row, std::size_t column, SheetCell cell) {
    if (column >= most_sheet_columns) {
        problem = {row.number, column_letter(column),
                   phrase("is too far right; the most is {} columns", "位置过于靠右；最多 {} 列",
                          most_sheet_columns)};
        return;
    }
    if (column >= row.cells.size()) row.cells.resize(column + 1);
    row.cells[column] = std::move(cell);
}

HeaderRow find_header(const Grid& grid, const IsColumnName& is_column_name) {
    HeaderRow header;
    for (std::size_t index = 0; index < std::min(grid.rows.size(), rows_searched_for_header); ++index) {
        const std::size_t names =
            std::ranges::count_if(grid.rows[index].cells, is_column_name, &SheetCell::text);
        if (names > header.names) header = {index, names};
    }
    return header;
}

HeaderRow guess_header(const Grid& grid) {
    std::vector<std::size_t> filled(std::min(grid.rows.size(), rows_searched_for_header));
    for (std::size_t index = 0; index < filled.size(); ++index) {
        filled[index] = std::ranges::count_if(grid.rows[index].cells,
                                              [](const SheetCell& cell) { return !cell.text.empty(); });
    }
    if (filled.empty()) return {};
    const auto most = std::ranges::max(filled);
    const auto first =
        std::ranges::find_if(filled, [&](std::size_t count) { return count == most || count > most / 2; });
    return {static_cast<std::size_t>(first - filled.begin()), *first};
}

Sheet divide_at_header(Grid grid, const IsColumnName& is_column_name) {
    if (grid.problem) throw BadSheet{*grid.problem};
    const auto found = find_header(grid, is_column_name);
    if (found.names == 0) {
        throw BadSheet{
            {.cause = technical(
                 "none of the first rows names the columns, like sku,title,price,stock,beginTime,endTime",
                 phrase("no column has a name that is known here; choose a column or a value for each field",
                        "没有可识别的列名；请为每个字段选择一列或填写统一的值"))}};
    }
    const auto first = std::make_move_iterator(grid.rows.begin());
    const auto header = first + static_cast<std::ptrdiff_t>(found.index);
    Sheet sheet{.separator = grid.separator,
                .above_header = {first, header},
                .header = *header,
                .rows = {header + 1, std::make_move_iterator(grid.rows.end())}};
    if (sheet.rows.size() > most_sheet_rows) {
        throw BadSheet{{.row = sheet.rows[most_sheet_rows].number,
                        .cause = phrase("a sheet may have {} sales; split it",
                                        "一张表格最多 {} 个活动；请拆分", most_sheet_rows)}};
    }
    return sheet;
}

std::string column_letter(std::size_t index) {
    std::string letters;
    for (auto rest = index + 1; rest > 0; rest = (rest - 1) / 26)
        letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
    return letters;
}

std::string quoted_cell(std::string_view text) {
    return fmt::format("\"{}\"", printable(text, 60));
}

}  // namespace seckill::sales
