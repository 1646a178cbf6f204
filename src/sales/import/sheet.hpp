#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrase.hpp"

/// Rows and cells, whichever kind of file they came from.
namespace seckill::sales {

inline constexpr std::size_t most_sheet_rows = 10'000;
inline constexpr std::size_t most_sheet_columns = 256;
inline constexpr std::size_t most_sheet_bytes = std::size_t{8} << 20U;
inline constexpr std::size_t rows_searched_for_header = 20;
/// Enough to tell that a sheet has too many.
inline constexpr std::size_t most_rows_read = rows_searched_for_header + most_sheet_rows + 1;

enum class CellType : std::uint8_t {
    text,            ///< As somebody typed it, in the manner of their country.
    number,          ///< Its point is a decimal one, and it has no separator of thousands.
    date,            ///< Like `2027-11-11` or `2027-11-11 10:00:00`.
    error,           ///< Like `#DIV/0!`.
    not_calculated,  ///< A formula whose result was not saved.
    option,          ///< It came from `--set`, and says nothing about the manner of the sheet.
};

struct SheetCell {
    /// Without blanks round it.
    std::string text;
    CellType type = CellType::text;
    /// It is merged with a cell above, and repeats that.
    bool is_merged = false;
    /// It is a number whose format adds to it, as `"TS-"0000` does.
    bool is_shown_otherwise = false;
};

struct SheetRow {
    /// As a spreadsheet counts: from 1, with the empty rows, and one for a row that has line breaks.
    std::size_t number = 0;
    std::vector<SheetCell> cells;
    bool is_hidden = false;

    /// An empty cell beyond the row's end.
    [[nodiscard]] const SheetCell& at(std::size_t column) const;
};

/// What a title would be if the file had that encoding.
struct Reading {
    std::string encoding;
    std::string title;
};

struct SheetProblem {
    /// 0 if it concerns the whole file.
    std::size_t row = 0;
    /// A column's name, or else its letter; empty if it concerns the whole row.
    std::string column;
    Phrase cause;
    /// Of a file that is not text in the encoding that it was read in.
    std::vector<Reading> readings;

    /// `row 3, column price: "19.999" has more than the 2 decimals of CNY`.
    [[nodiscard]] std::string describe() const;
};

/// Nothing was imported. `what()` has a line for each of the first problems.
class BadSheet : public std::invalid_argument {
public:
    static constexpr std::size_t most_named = 20;

    explicit BadSheet(const std::vector<SheetProblem>& problems);
    explicit BadSheet(const SheetProblem& problem) : BadSheet{std::vector{problem}} {}

    [[nodiscard]] const std::vector<SheetProblem>& first_problems() const { return first_problems_; }

private:
    std::vector<SheetProblem> first_problems_;
};

/// The rows of a file that are not empty, up to a limit or to the first that cannot be read.
struct Grid {
    std::vector<SheetRow> rows;
    std::optional<SheetProblem> problem;
    /// 0 for a worksheet.
    char separator = 0;

    /// Puts a filled cell into `row`, or else notes the `problem` that it is too far right.
    void put(SheetRow& row, std::size_t column, SheetCell cell);
};

using IsColumnName = std::function<bool(std::string_view)>;

/// That one of the first rows which has the most column names, and how many it has.
struct HeaderRow {
    std::size_t index = 0;
    std::size_t names = 0;
};
HeaderRow find_header(const Grid& grid, const IsColumnName& is_column_name);

/// Where a sheet in somebody else's words has its names: the index of the first row that is more than half as
/// full as the fullest of the first rows, and its number of filled cells.
HeaderRow guess_header(const Grid& grid);

struct Sheet {
    /// 0 for a worksheet.
    char separator = 0;
    /// A title, or Excel's `sep=;`.
    std::vector<SheetRow> above_header;
    SheetRow header;
    std::vector<SheetRow> rows;
};

/// Throws `BadSheet` for the grid's problem, if no row names a column, or if there are too many rows.
Sheet divide_at_header(Grid grid, const IsColumnName& is_column_name);

/// `A` for 0, and `AA` for 26.
std::string column_letter(std::size_t index);

/// The beginning of a user's text, in quotes and fit for a message.
std::string quoted_cell(std::string_view text);

}  // namespace seckill::sales
