#pragma once

#include "cli/command.hpp"

namespace seckill::cli {

void add_sale_import(Command sale);

}  // namespace seckill::cli
