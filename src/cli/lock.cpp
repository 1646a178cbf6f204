#include <sysexits.h>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <memory>

#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>

#include "cli/command.hpp"
#include "cli/lock_job.hpp"
#include "cli/process_list.hpp"
#include "settings/duration.hpp"

namespace seckill::cli {
namespace {

struct LockCall {
    std::string name;
    std::vector<std::string> words;
    std::optional<std::string> wait;
    std::optional<std::string> lease;
    std::optional<std::string> redis;
    std::optional<std::string> replicas;
    bool fair = false;
    std::optional<std::string> permits;
};

redis::Options lock_server(const Settings::Redis& settings) {
    if (settings.url.empty()) throw UsageError{"give --redis URL, or set redis.url in the settings"};
    try {
        redis::Options options = redis::parse_url(settings.url);
        if (!settings.ca_file.empty()) options.ca_file = settings.ca_file;
        if (!options.ca_file.empty() && !options.tls)
            throw UsageError{
                "redis.ca_file is set, but redis.url does not ask for TLS: add an s to its scheme"};
        options.reply_timeout = settings.timeout;
        return options;
    } catch (const std::invalid_argument& error) {
        throw UsageError{error.what()};
    }
}

std::optional<std::int32_t> number_from(std::int32_t least, const std::string& text) {
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size() && number >= least) return number;
    return std::nullopt;
}

std::int32_t parse_permits(const std::string& text) {
    if (const auto permits = number_from(1, text)) return *permits;
    throw UsageError{"--permits must be a whole number from 1 to 2147483647, not '" + text + "'"};
}

int parse_replicas(const std::string& text) {
    if (text == "auto") return redis::auto_replicas;
    if (const auto replicas = number_from(0, text)) return *replicas;
    throw UsageError{"--replicas must be auto or a number of replicas, 0 or more, not '" + text + "'"};
}

lock::Lock chosen_lock(const LockCall& call, lock::Client& client, std::chrono::milliseconds lease) {
    if (call.fair && call.permits)
        throw UsageError{"give --fair or --permits, not both: permits have no queue"};
    if (call.permits) return lock::LeasedSemaphore{client, call.name, parse_permits(*call.permits)};
    if (!call.fair) return lock::Mutex{client, call.name};
    lock::FairMutexOptions options;
    options.waiter_lease = std::min(options.waiter_lease, lease);
    return lock::FairMutex{client, call.name, options};
}

int lock_failed(const std::string& reason) {
    std::cerr << "seckill: " << reason << '\n';
    return EX_TEMPFAIL;
}

int run_under_lock(const LockCall& call, const Settings::Redis& settings) {
    const auto wait = call.wait ? parse_duration(*call.wait) : lock::forever;
    lock::ClientOptions options;
    options.replication.replicas =
        call.replicas ? parse_replicas(*call.replicas) : settings.replicas.value_or(redis::auto_replicas);
    if (call.lease) options.watchdog_lease = parse_duration(*call.lease);
    const redis::Options server = lock_server(settings);

    // A loss is known with a tenth of the lease to go. The command may have half of that to end in.
    LockJob job{call.words, /*grace=*/options.watchdog_lease / 20};
    lock::Client client{server, options};
    lock::Hold hold = chosen_lock(call, client, options.watchdog_lease).acquire({.wait = wait});
    if (hold.status() == lock::Status::invalid_argument) throw UsageError{hold.reason()};
    if (!hold) return lock_failed(hold.reason());

    const auto status = job.run(hold.fence(), hold.lost());
    const std::string subject = "lock '" + call.name + "'";
    if (!status) return lock_failed(subject + " was lost, so the command was ended");

    const lock::Status released = hold.release();
    if (released == lock::Status::lost) return lock_failed(subject + " was lost while the command ran");
    if (released != lock::Status::ok) {
        std::cerr << "seckill: " << subject << " could not be released (" << lock::to_string(released)
                  << "); it will expire\n";
    }
    return *status;
}

}  // namespace

void add_lock(Command root) {
    const auto call = std::make_shared<LockCall>();
    Command command = root.add("lock", "Run a command while holding a lock, like flock(1) across machines");
    command.option("NAME", call->name, "The lock, shared with Redisson's of that name and kind",
                   Command::Need::required);
    command.option("CMD", call->words, "The command and its arguments, after --", Command::Need::required);
    command.flag("--fair", call->fair, "Serve waiting commands in order of arrival");
    command.option("--permits", call->permits, "Let this many commands hold the lock at once");
    command.option("--wait", call->wait, "Exit with 75 if the lock is not free this soon; default: wait");
    command.option("--lease", call->lease, "How long the lock outlives a crash; it is renewed; default: 30s");
    command.option("--redis", call->redis, "The Redis URL; default: that of the settings");
    command.option("--replicas", call->replicas,
                   "Replicas that must have the lock: auto or a number; default: redis.replicas");
    command.runs([call, command] {
        if (call->redis) hide_from_process_list(*call->redis);
        const Settings::Redis settings = call->redis ? Settings::Redis{.url = *call->redis}
                                                     : command.settings(Completeness::partial).redis;
        try {
            return run_under_lock(*call, settings);
        } catch (const lock::Error& bad_argument) {
            throw UsageError{bad_argument.what()};
        }
    });
}

}  // namespace seckill::cli
