#include "sales/import/sheet.hpp"

#include <gtest/gtest.h>

#include "sales/import/cells.hpp"
#include "sales/import/csv_grid.hpp"

namespace seckill::sales {
namespace {

TEST(SheetCells, ReadsNoonAndMidnightOfATwelveHourClock) {
    EXPECT_EQ(time_in("1/2/2027 12:00 AM", DateOrder::month_first), "2027-1-2 0:00");
    EXPECT_EQ(time_in("1/2/2027, 12:30:05 pm", DateOrder::day_first), "2027-2-1 12:30:05");
    EXPECT_EQ(time_in("2027/1/2 上午10:00", std::nullopt), "2027/1/2 10:00");
    EXPECT_EQ(time_in("2027-01-02T10:00 GMT+8", std::nullopt), "2027-01-02T10:00 GMT+8");
    EXPECT_EQ(time_in("1/2/2027", std::nullopt), std::nullopt);
}

TEST(Sheet, NumbersRowsAndColumnsAsASpreadsheetDoes) {
    const auto is_sku = [](std::string_view name) { return name == "sku"; };
    const auto sheet = divide_at_header(
        read_csv("Title\r\n\r\nsku;note\r\n1;\"a\r\nb\"\r\n\r\n\n2\r\r3;;\n", is_sku), is_sku);
    EXPECT_EQ(sheet.header.number, 3);
    std::vector<std::pair<std::size_t, std::string>> last_cells;
    last_cells.reserve(sheet.rows.size());
    for (const auto& row : sheet.rows) last_cells.emplace_back(row.number, row.cells.back().text);
    EXPECT_EQ(last_cells, (decltype(last_cells){{4, "a\nb"}, {7, "2"}, {9, "3"}}));
    EXPECT_EQ(column_letter(25) + column_letter(26) + column_letter(702), "ZAAAAA");
}

}  // namespace
}  // namespace seckill::sales
