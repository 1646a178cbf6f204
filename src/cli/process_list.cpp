#include "cli/process_list.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <string>

namespace seckill::cli {

void hide_from_process_list(std::string_view secret) {
    if (secret.empty()) return;
    std::ifstream file{"/proc/self/cmdline"};
    const std::string shown{std::istreambuf_iterator<char>{file}, {}};
    // Linux shows the memory in which the arguments lie end to end, so the program's name locates the others.
    const auto name = shown.find(std::string{program_invocation_name} + '\0');
    for (auto at = shown.find(secret, name); at != std::string::npos; at = shown.find(secret, at + 1))
        std::fill_n(program_invocation_name + (at - name), secret.size(), '*');
}

}  // namespace seckill::cli
