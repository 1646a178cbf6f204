#pragma once

#include "cli/command.hpp"

namespace seckill::cli {

void add_draw(Command root);

}  // namespace seckill::cli
