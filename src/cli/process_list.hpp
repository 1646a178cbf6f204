#pragma once

#include <string_view>

namespace seckill::cli {

/// Overwrites `secret` in this process's command line, which `ps` shows to every user of the machine. Call it
/// before forking, because a child gets a copy of the command line.
void hide_from_process_list(std::string_view secret);

}  // namespace seckill::cli
