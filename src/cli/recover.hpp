#pragma once

#include "cli/command.hpp"

namespace seckill::cli {

void add_recover(Command root);
void add_set_aside(Command root);

}  // namespace seckill::cli
