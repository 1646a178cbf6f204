#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sales/import/xlsx/worksheet.hpp"

namespace seckill::sales::xlsx {

struct Worksheet {
    std::string name;
    bool is_hidden = false;
    std::string part;
};

/// An .xlsx file. Whatever cannot be read throws `BadSheet`.
class Workbook {
public:
    /// `bytes` must outlive it.
    explicit Workbook(std::string_view bytes);

    /// In the order of their tabs. There is at least one.
    [[nodiscard]] const std::vector<Worksheet>& worksheets() const { return worksheets_; }
    Grid read(const Worksheet& worksheet, std::size_t most_rows);

private:
    void read_strings(const std::string& part);
    void read_formats(const std::string& part);

    Package package_;
    SharedParts shared_;
    std::vector<Worksheet> worksheets_;
};

}  // namespace seckill::sales::xlsx
