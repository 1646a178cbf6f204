#include <csignal>
#include <map>
#include <memory>
#include <sstream>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/service.hpp"
#include "cli/words.hpp"

namespace seckill::cli {
namespace {

Service::Options parse_roles(const std::string& list) {
    Service::Options roles{.gateway = false, .relay = false, .writer = false, .keeper = false};
    const std::map<std::string, bool*> known{{"gateway", &roles.gateway},
                                             {"relay", &roles.relay},
                                             {"writer", &roles.writer},
                                             {"keeper", &roles.keeper}};
    std::istringstream words{list + ","};
    for (std::string word; std::getline(words, word, ',');) {
        const auto role = known.find(lowercase_word(trim(word)));
        if (role == known.end()) {
            throw UsageError{"--roles: \"" + printable(word) +
                             "\" is not one of gateway, relay, writer, keeper"};
        }
        *role->second = true;
    }
    return roles;
}

int serve(const Settings& settings, const Service::Options& roles) {
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

    const Service service{settings, roles};
    int received = 0;
    sigwait(&stop_signals, &received);
    // A second signal ends the process without waiting for the drain.
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr);
    return 0;
}

}  // namespace

void add_serve(Command root) {
    auto command = root.add("serve", "Serve against existing Redis, RabbitMQ and MySQL servers");
    const auto roles = std::make_shared<std::string>("gateway,relay,writer,keeper");
    command.option("--roles", *roles, "Some of gateway,relay,writer,keeper (default: all)");
    command.runs([command, roles] {
        const auto chosen = parse_roles(*roles);
        return serve(command.settings(), chosen);
    });
}

}  // namespace seckill::cli
