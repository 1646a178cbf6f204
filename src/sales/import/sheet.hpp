#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace seckill::sales {

inline constexpr std::size_t most_sheet_rows = 10'000;
inline constexpr std::size_t most_sheet_columns = 256;
inline constexpr std::size_t most_sheet_bytes = std::size_t{8} << 20U;

struct SheetRow {
    /// As a spreadsheet counts: from 1, with the empty rows, and one for a row that has line breaks.
    std::size_t number = 0;
    std::vector<std::string> cells;
};

/// A CSV file without its empty rows, and without blanks round its cells.
struct Sheet {
    char separator = ',';
    /// A title, or Excel's `sep=;`.
    std::vector<SheetRow> above_header;
    SheetRow header;
    std::vector<SheetRow> rows;
};

struct SheetProblem {
    /// 0 if it concerns the whole file.
    std::size_t row = 0;
    /// A column's name, or else its letter; empty if it concerns the whole row.
    std::string column;
    std::string cause;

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

/// The header is that one of the first rows which has the most column names, split at commas, semicolons or
/// tabs. Nothing if no row has any. Throws `BadSheet` for a stray quote, or past the limits.
std::optional<Sheet> read_sheet(std::string_view text,
                                const std::function<bool(std::string_view)>& is_column_name);

/// `A` for 0, and `AA` for 26.
std::string column_letter(std::size_t index);

}  // namespace seckill::sales
