#include "sales/import/outline.hpp"

#include "base/text.hpp"
#include "sales/import/header.hpp"

namespace seckill::sales {
namespace {

std::string sample_of(const Grid& grid, std::size_t header, std::size_t column) {
    for (auto index = header + 1; index < grid.rows.size(); ++index) {
        const std::string_view text = grid.rows[index].at(column).text;
        if (!text.empty()) return printable(text.substr(0, text.find('\n')), 40);
    }
    return {};
}

}  // namespace

std::vector<SheetOutline::Column> outline_columns(const Grid& grid, const IsColumnName& is_column_name) {
    if (grid.rows.empty()) return {};
    auto header = find_header(grid, is_column_name);
    // One name may be a word in a title or among the values.
    if (header.names < 2) header = guess_header(grid);
    auto names = grid.rows[header.index].cells;
    std::vector<SheetOutline::Column> columns;
    for (auto& name : names) {
        if (name.text.size() > longest_column_name || !count_characters(name.text)) name.text.clear();
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
        if (names[at].text.empty()) continue;
        const auto* const known = column_by_name(names, at);
        columns.push_back(
            {names[at].text, sample_of(grid, header.index, at), known == nullptr ? "" : known->name});
    }
    return columns;
}

}  // namespace seckill::sales
