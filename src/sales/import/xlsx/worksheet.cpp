#include "sales/import/xlsx/worksheet.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "sales/import/cells.hpp"

namespace seckill::sales::xlsx {
namespace {

/// A string is stored once for any number of cells, so the limit on unpacked bytes does not bound this.
constexpr std::size_t most_text_bytes = std::size_t{32} << 20U;

std::size_t index_in(std::string_view text) {
    const auto number = parse_integer(text);
    if (!number || *number < 0) refuse_damaged(quoted_cell(text) + " is no index");
    return *number;
}

struct Address {
    std::size_t column = 0;
    std::size_t row = 0;
};

/// Column 1 and row 7 for `B7`.
Address address_in(std::string_view text) {
    const auto letters = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (letters == 0 || letters > 3) refuse_damaged(quoted_cell(text) + " is no cell's address");
    std::size_t column = 0;
    for (const char letter : text.substr(0, letters)) column = column * 26 + (letter - 'A' + 1);
    return {column - 1, index_in(text.substr(letters))};
}

/// A `<c>` element, as far as it has been read.
struct StoredCell {
    std::size_t column = 0;
    std::string type;
    std::size_t style = 0;
    bool has_formula = false;
    std::optional<std::string> value;
};

class WorksheetReader {
public:
    WorksheetReader(const SharedParts& shared, std::size_t most_rows)
        : shared_{shared}, most_rows_{most_rows} {}

    Grid grid;

    [[nodiscard]] bool done() const { return grid.problem || grid.rows.size() >= most_rows_; }

    void open(const Element& element) {
        if (done()) return;
        if (element.name == "row" && element.parent == "sheetData") {
            const auto number = element["r"].empty() ? last_row_ + 1 : index_in(element["r"]);
            if (number <= last_row_) refuse_damaged("its rows are out of order");
            row_ = {.number = number, .is_hidden = element.is_set("hidden")};
            last_row_ = number;
            next_column_ = 0;
        } else if (element.name == "c" && element.parent == "row") {
            cell_ = {.column = element["r"].empty() ? next_column_ : address_in(element["r"]).column,
                     .type = std::string{element["t"]},
                     .style = element["s"].empty() ? 0 : index_in(element["s"])};
            if (cell_.column < next_column_) refuse_damaged("its cells are out of order");
            next_column_ = cell_.column + 1;
        } else if (element.name == "mergeCell") {
            repeat_down(element["ref"]);
        }
    }

    void close(const Element& element, std::string_view text) {
        if (done()) return;
        if (element.name == "v" && element.parent == "c") {
            cell_.value = text;
        } else if (element.name == "f" && element.parent == "c") {
            cell_.has_formula = true;
        } else if (is_piece_of_string(element)) {
            if (!cell_.value) cell_.value.emplace();
            *cell_.value += text;
        } else if (element.name == "c" && element.parent == "row") {
            put(row_, cell_.column, cell_of(cell_));
            cell_.value.reset();
        } else if (element.name == "row" && element.parent == "sheetData" && !row_.cells.empty()) {
            grid.rows.push_back(std::exchange(row_, {}));
        }
    }

private:
    [[nodiscard]] SheetCell cell_of(const StoredCell& stored) const {
        const auto& type = stored.type;
        const auto value = stored.value ? trim(*stored.value) : "";
        const bool is_text = type == "str" || type == "inlineStr";
        // A program that cannot calculate saves no result, or 0, which would be a price too.
        const bool is_placeholder = value.empty() || (shared_.awaits_calculation && value == "0");
        const bool has_result = stored.value && (is_text || !is_placeholder);
        if (stored.has_formula && !has_result) return {"=…", CellType::not_calculated};
        if (value.empty()) return {};
        if (is_text) return {tidy_cell(unescaped(value))};
        if (type == "e") return {std::string{value}, CellType::error};
        if (type == "b") return {value == "0" || value == "false" ? "FALSE" : "TRUE"};
        if (type == "s") {
            const auto index = index_in(value);
            if (index >= shared_.strings.size()) refuse_damaged("a cell's text is missing");
            return {shared_.strings[index]};
        }
        if (!type.empty() && type != "n" && type != "d")
            refuse_damaged(quoted_cell(type) + " is no type of cell");
        if (stored.style > 0 && stored.style >= shared_.formats.size())
            refuse_damaged("a cell's format is missing");
        const auto format = shared_.formats.empty() ? NumberFormat{} : shared_.formats[stored.style];
        if (type != "d") return number_cell(value, format, shared_.dates);
        const auto midnight =
            format.shows == NumberFormat::Shows::date ? value.find("T00:00:00") : std::string_view::npos;
        return {std::string{value.substr(0, midnight)}, CellType::date};
    }

    void put(SheetRow& row, std::size_t column, SheetCell cell) {
        if (cell.text.empty()) return;
        text_bytes_ += cell.text.size();
        grid.put(row, column, std::move(cell));
        if (text_bytes_ > most_text_bytes) {
            grid.problem = {.row = row.number,
                            .cause = phrase("a worksheet may have {} MiB of text; split it",
                                            "一张工作表最多 {} MiB 文本；请拆分", most_text_bytes >> 20U)};
        }
    }

    /// Only the first of merged cells is stored, but a person sees its value in each of their rows.
    void repeat_down(std::string_view range) {
        const auto first = address_in(range.substr(0, range.find(':')));
        const auto last = address_in(range.substr(range.find(':') + 1));
        auto row = std::ranges::lower_bound(grid.rows, first.row, {}, &SheetRow::number);
        if (row == grid.rows.end() || row->number != first.row) return;
        const auto& top = row->at(first.column);
        if (top.text.empty()) return;
        for (++row; row != grid.rows.end() && row->number <= last.row && !done(); ++row) {
            if (row->at(first.column).is_merged) refuse_damaged("its merged cells overlap");
            put(*row, first.column, {top.text, top.type, /*is_merged=*/true});
        }
    }

    const SharedParts& shared_;
    std::size_t most_rows_;
    SheetRow row_;
    StoredCell cell_;
    std::size_t last_row_ = 0;
    std::size_t next_column_ = 0;
    std::size_t text_bytes_ = 0;
};

}  // namespace

Grid read_worksheet(Package& package, const std::string& part, const SharedParts& shared,
                    std::size_t most_rows) {
    WorksheetReader reader{shared, most_rows};
    package.read(part, {.open = std::bind_front(&WorksheetReader::open, &reader),
                        .close = std::bind_front(&WorksheetReader::close, &reader),
                        .has_enough = std::bind_front(&WorksheetReader::done, &reader)});
    return std::move(reader.grid);
}

}  // namespace seckill::sales::xlsx
