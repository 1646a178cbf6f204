#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "cli/command.hpp"

namespace {

/// Every buyer's connection is an open file, and the usual soft limit is 1,024.
void raise_open_file_limit() {
    constexpr rlim_t plenty = 1 << 20;
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, plenty));
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

/// A handler, because the programs that we start would inherit SIG_IGN.
void survive_broken_pipes() {
    struct sigaction action{};
    action.sa_handler = [](int) {};
    action.sa_flags = SA_RESTART;
    sigaction(SIGPIPE, &action, nullptr);
}

}  // namespace

int main(int argc, char** argv) {
    using namespace seckill::cli;

    raise_open_file_limit();
    survive_broken_pipes();
    return run_command_line({argv + std::min(argc, 1), argv + argc}, [](Command root) {
        for (const auto add :
             {add_up,     add_serve,   add_migrate,  add_pair,      add_time_zone, add_currency,
              add_doctor, add_sale,    add_campaign, add_buyer,     add_sessions,  add_drill,
              add_audit,  add_draw,    add_recover,  add_set_aside, add_takings,   add_stray_payments,
              add_parked, add_webhook, add_lock}) {
            add(root);
        }
    });
}
