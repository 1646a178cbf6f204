#include "sales/import/csv_grid.hpp"

#include <utility>

#include <csv.h>

#include "sales/import/cells.hpp"

namespace seckill::sales {
namespace {

/// Collects the rows that libcsv finds.
class RowCollector {
public:
    RowCollector(std::string_view text, char separator, std::size_t most_rows)
        : grid{.separator = separator}, most_rows_{most_rows} {
        csv_init(&parser_, strict);
        // libcsv grows a cell by a fixed step. With its own 128 bytes, a huge cell may be copied 65,000
        // times.
        csv_set_blk_size(&parser_, std::size_t{1} << 20U);
        csv_set_delim(&parser_, separator);
        // libcsv's own idea of a blank includes the tab.
        csv_set_space_func(&parser_, [](unsigned char sign) { return static_cast<int>(sign == ' '); });
        parse(text);
    }
    RowCollector(const RowCollector&) = delete;
    RowCollector& operator=(const RowCollector&) = delete;
    ~RowCollector() { csv_free(&parser_); }

    Grid grid;

private:
    static constexpr unsigned char lenient = CSV_STRICT_FINI | CSV_REPALL_NL;
    static constexpr unsigned char strict = lenient | CSV_STRICT;

    static void on_cell(void* bytes, std::size_t size, void* self) {
        static_cast<RowCollector*>(self)->add_cell({static_cast<const char*>(bytes), size});
    }

    static void on_line_end(int sign, void* self) { static_cast<RowCollector*>(self)->end_row(sign); }

    void parse(std::string_view text) {
        // In pieces, because libcsv cannot be told to stop.
        while (!text.empty() && !done()) {
            const auto piece = text.substr(0, 4096);
            const auto used = feed(piece, strict);
            text.remove_prefix(used);
            if (used == piece.size()) continue;
            // The quote of `TV 55" black` is only a character. After an opening quote, though, leniency would
            // let one cell swallow the rows below it.
            if (parser_.quoted == 0 && feed(text.substr(0, 1), lenient) == 1) {
                text.remove_prefix(1);
            } else {
                complain(
                    phrase("has a stray quote; put the whole cell in quotes, and double each quote inside it",
                           "有多余的引号；请给整个单元格加上引号，并把其中的每个引号写两遍"));
            }
        }
        if (!done() && csv_fini(&parser_, on_cell, on_line_end, this) != 0)
            complain(phrase("opens a quote that is never closed", "引号没有闭合"));
    }

    /// Returns how many bytes were accepted.
    std::size_t feed(std::string_view piece, unsigned char manner) {
        csv_set_opts(&parser_, manner);
        return csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_line_end, this);
    }

    [[nodiscard]] bool done() const { return grid.problem || grid.rows.size() >= most_rows_; }

    void complain(Phrase cause) {
        if (!done()) grid.problem = {row_.number, column_letter(cells_in_row_), std::move(cause)};
    }

    void add_cell(std::string_view bytes) {
        if (auto text = tidy_cell(bytes); !text.empty() && !done())
            grid.put(row_, cells_in_row_, {std::move(text)});
        ++cells_in_row_;
    }

    void end_row(int sign) {
        const bool ends_windows_line = std::exchange(last_line_end_, sign) == '\r' && sign == '\n';
        if (std::exchange(cells_in_row_, 0) == 0 && ends_windows_line) return;
        auto row = std::exchange(row_, {.number = row_.number + 1});
        if (!row.cells.empty() && !done()) grid.rows.push_back(std::move(row));
    }

    csv_parser parser_{};
    std::size_t most_rows_;
    SheetRow row_{.number = 1};
    std::size_t cells_in_row_ = 0;
    int last_line_end_ = 0;
};

}  // namespace

Grid read_csv(std::string_view text, const IsColumnName& is_column_name) {
    char best = ',';
    std::pair<std::size_t, std::size_t> best_score;
    for (const char separator : {',', ';', '\t'}) {
        const RowCollector first{text, separator, rows_searched_for_header};
        const auto names = find_header(first.grid, is_column_name).names;
        // Where no name is known, the right separator makes the most columns.
        const std::pair<std::size_t, std::size_t> score{names,
                                                        names == 0 ? guess_header(first.grid).names : 0};
        if (score > best_score) {
            best_score = score;
            best = separator;
        }
    }
    return std::move(RowCollector{text, best, most_rows_read}.grid);
}

}  // namespace seckill::sales
