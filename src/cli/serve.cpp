#include <csignal>
#include <map>
#include <memory>
#include <sstream>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/service.hpp"
#include "settings/words.hpp"

namespace seckill::cli {
namespace {

Service::Options parse_roles(const std::string& list) {
    Service::Options roles{
        .gateway = false, .relay = false, .writer = false, .keeper = false, .notifier = false};
    const std::map<std::string, bool*> known{{"gateway", &roles.gateway},
                                             {"relay", &roles.relay},
                                             {"writer", &roles.writer},
                                             {"keeper", &roles.keeper},
                                             {"notifier", &roles.notifier}};
    std::istringstream words{list + ","};
    for (std::string word; std::getline(words, word, ',');) {
        const auto role = known.find(lowercase_word(trim(word)));
        if (role == known.end()) {
            throw UsageError{"--roles: \"" + printable(word) +
                             "\" is not one of gateway, relay, writer, keeper, notifier"};
        }
        *role->second = true;
    }
    return roles;
}

sigset_t signal_set(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    return set;
}

int serve(const Command& command, const Service::Options& roles) {
    const auto awaited = signal_set({SIGINT, SIGTERM, SIGHUP});
    const auto reloading = signal_set({SIGHUP});
    pthread_sigmask(SIG_BLOCK, &reloading, nullptr);
    // A reload reads the same file, even if another would be found first by then.
    const auto read = [file = find_settings_file(command.config())] { return read_settings(file); };
    const auto settings = read();

    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    Service service{settings, roles};
    int received = 0;
    while (sigwait(&awaited, &received) == 0 && received == SIGHUP) service.reload(read);
    // A second signal ends the process without waiting for the drain.
    const auto stopping = signal_set({SIGINT, SIGTERM});
    pthread_sigmask(SIG_UNBLOCK, &stopping, nullptr);
    if (service.found_newer_schema())
        throw std::runtime_error{"a later release has migrated the database: run that one"};
    return 0;
}

}  // namespace

void add_serve(Command root) {
    auto command = root.add("serve", "Serve against existing Redis, RabbitMQ and MySQL servers");
    const auto roles = std::make_shared<std::string>("gateway,relay,writer,keeper,notifier");
    command.option("--roles", *roles, "Some of gateway,relay,writer,keeper,notifier (default: all)");
    command.runs([command, roles] {
        const auto chosen = parse_roles(*roles);
        return serve(command, chosen);
    });
}

}  // namespace seckill::cli
