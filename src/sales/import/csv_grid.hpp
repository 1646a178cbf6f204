#pragma once

#include <string_view>

#include "sales/import/sheet.hpp"

namespace seckill::sales {

/// Splits UTF-8 text at commas, semicolons or tabs, whichever gives a row with the most column names.
Grid read_csv(std::string_view text, const IsColumnName& is_column_name);

}  // namespace seckill::sales
