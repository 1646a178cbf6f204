#include "sales/import/sheet.hpp"

#include <algorithm>
#include <utility>

#include <csv.h>
#include <fmt/core.h>

#include "sales/import/cells.hpp"

namespace seckill::sales {
namespace {

constexpr std::size_t rows_searched_for_header = 20;

/// Collects the rows that libcsv finds, up to a limit or to the first that it cannot read.
class RowCollector {
public:
    RowCollector(std::string_view text, char separator, std::size_t most_rows) : most_rows_{most_rows} {
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
        csv_set_delim(&parser_, separator);
        // libcsv's own idea of a blank includes the tab.
        csv_set_space_func(&parser_, [](unsigned char sign) { return static_cast<int>(sign == ' '); });
        parse(text);
    }
    RowCollector(const RowCollector&) = delete;
    RowCollector& operator=(const RowCollector&) = delete;
    ~RowCollector() { csv_free(&parser_); }

    std::vector<SheetRow> rows;
    std::optional<SheetProblem> problem;

private:
    void parse(std::string_view text) {
        const auto on_cell = [](void* bytes, std::size_t size, void* self) {
            static_cast<RowCollector*>(self)->add_cell({static_cast<const char*>(bytes), size});
        };
        const auto on_line_end = [](int sign, void* self) {
            static_cast<RowCollector*>(self)->end_row(sign);
        };
        // In pieces, because libcsv cannot be told to stop.
        while (!text.empty() && !done()) {
            const auto piece = text.substr(0, 4096);
            text.remove_prefix(piece.size());
            if (csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_line_end, this) < piece.size())
                complain("has a stray quote; put the whole cell in quotes, and double each quote inside it");
        }
        if (!done() && csv_fini(&parser_, on_cell, on_line_end, this) != 0)
            complain("opens a quote that is never closed");
    }

    [[nodiscard]] bool done() const { return problem || rows.size() >= most_rows_; }

    void complain(std::string cause) {
        if (!done()) problem = {row_.number, column_letter(cells_in_row_), std::move(cause)};
    }

    void add_cell(std::string_view bytes) {
        if (auto cell = tidy_cell(bytes); !cell.empty() && !done()) {
            if (cells_in_row_ < most_sheet_columns) {
                row_.cells.resize(cells_in_row_);
                row_.cells.push_back(std::move(cell));
            } else {
                complain(fmt::format("is too far right; the most is {} columns", most_sheet_columns));
            }
        }
        ++cells_in_row_;
    }

    void end_row(int sign) {
        const bool ends_windows_line = std::exchange(last_line_end_, sign) == '\r' && sign == '\n';
        if (std::exchange(cells_in_row_, 0) == 0 && ends_windows_line) return;
        auto row = std::exchange(row_, {.number = row_.number + 1});
        if (!row.cells.empty() && !done()) rows.push_back(std::move(row));
    }

    csv_parser parser_{};
    std::size_t most_rows_;
    SheetRow row_{.number = 1};
    std::size_t cells_in_row_ = 0;
    int last_line_end_ = 0;
};

std::string describe_problems(const std::vector<SheetProblem>& problems) {
    std::string text = "nothing was imported:";
    const auto named = std::min(problems.size(), BadSheet::most_named);
    for (std::size_t at = 0; at < named; ++at) text += (named == 1 ? " " : "\n  ") + problems[at].describe();
    if (named < problems.size()) text += fmt::format("\n  and {} more", problems.size() - named);
    return text;
}

}  // namespace

std::string SheetProblem::describe() const {
    if (row == 0) return cause;
    if (column.empty()) return fmt::format("row {}: {}", row, cause);
    return fmt::format("row {}, column {}: {}", row, column, cause);
}

BadSheet::BadSheet(const std::vector<SheetProblem>& problems)
    : std::invalid_argument{describe_problems(problems)}, first_problems_{problems} {
    first_problems_.resize(std::min(problems.size(), most_named));
}

std::optional<Sheet> read_sheet(std::string_view text,
                                const std::function<bool(std::string_view)>& is_column_name) {
    Sheet sheet;
    std::ptrdiff_t most_names = 0;
    for (const char separator : {',', ';', '\t'}) {
        const RowCollector first{text, separator, rows_searched_for_header};
        for (const auto& row : first.rows) {
            const auto names = std::ranges::count_if(row.cells, is_column_name);
            if (names <= most_names) continue;
            most_names = names;
            sheet = {.separator = separator, .header = row};
        }
    }

    RowCollector all{text, sheet.separator, rows_searched_for_header + most_sheet_rows + 1};
    if (most_names == 0 && !all.problem) return std::nullopt;
    if (all.problem) throw BadSheet{*all.problem};
    for (auto& row : all.rows) {
        if (row.number < sheet.header.number) {
            sheet.above_header.push_back(std::move(row));
        } else if (row.number > sheet.header.number) {
            sheet.rows.push_back(std::move(row));
        }
    }
    if (sheet.rows.size() > most_sheet_rows) {
        throw BadSheet{{.row = sheet.rows[most_sheet_rows].number,
                        .cause = fmt::format("a sheet may have {} sales; split it", most_sheet_rows)}};
    }
    return sheet;
}

std::string column_letter(std::size_t index) {
    std::string letters;
    for (auto rest = index + 1; rest > 0; rest = (rest - 1) / 26)
        letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
    return letters;
}

}  // namespace seckill::sales
