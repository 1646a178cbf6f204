#include "cli/running_roles.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli_lua.hpp"
#include "cli_sql.hpp"
#include "store/rabbitmq/queues.hpp"
#include "store/redis/connection.hpp"

namespace seckill::cli {
namespace {

/// An idle process repeats itself every second, and the servers count in whole seconds.
constexpr std::int64_t seconds_of_silence = 3;
/// That silence, or the default lease of a process that was killed, and a margin.
constexpr std::chrono::milliseconds time_to_fade{4500};

/// Each question returns what shows that the role is being played, and throws if it cannot be answered.
class RoleTraces {
public:
    using Trace = std::optional<std::string>;

    RoleTraces(const Settings& settings, const StoreOptions& options)
        : shop_{settings.shop}, redis_{options.redis}, mysql_{options.mysql}, queues_{options.rabbitmq} {}

    /// It reads the guard of the day's order ids twice a second.
    Trace gateway() {
        redis::Request request;
        request.add_keyless("TIME");
        const std::chrono::seconds now{redis_.execute(std::move(request)).front().array().at(0).integer()};
        const std::chrono::year_month_day day{floor<std::chrono::days>(std::chrono::sys_seconds{now})};
        const auto guard = fmt::format("seckill:serials:{{{0}:{2}{1}{3:02}{1}{4:02}}}", shop_.id_counter,
                                       shop_.id_counter_date == "yyyyMMdd" ? "" : ":", int{day.year()},
                                       unsigned{day.month()}, unsigned{day.day()});
        return reading_of(guard) == Reading::recent ? Trace{"it reads " + guard} : std::nullopt;
    }

    /// It listens for wins, but all database numbers of a Redis share the channel. So where there are sales,
    /// only a relay that reads their list is ours.
    Trace relay() {
        const auto listeners = redis_.run("PUBLISH", wins_channel, "").integer();  // It names no sale.
        if (listeners == 0 || reading_of(std::string{sales_key}) == Reading::long_ago) return std::nullopt;
        return fmt::format("it listens on {}", wins_channel);
    }

    /// It consumes the queue, but so may the Java app or another installation. So where there is a journal,
    /// only a writer that reads its head is ours.
    Trace writer() {
        const auto name = queues_.options().format->route.queue;
        const auto queue = queues_.find(name);
        if (!queue || queue->consumers == 0 || reading_of(std::string{journal_head}) == Reading::long_ago)
            return std::nullopt;
        return fmt::format("it consumes the queue {}", name);
    }

    Trace keeper() {
        const auto left = redis_.run("PTTL", "seckill:keeper").integer();
        if (left < 0) return std::nullopt;
        return fmt::format("it holds the lock seckill:keeper, which ends in {} s unless it is renewed",
                           left / 1000 + 1);
    }

    Trace notifier() {
        if (mysql_.value(statement(sql::has_webhook_table)) == 0) return std::nullopt;
        const auto webhook = mysql_.value<std::string>(statement(sql::webhook_with_a_sender));
        if (!webhook) return std::nullopt;
        return fmt::format("it has the turn to send to the webhook {}", printable(*webhook));
    }

private:
    enum class Reading : std::uint8_t { no_such_key, recent, long_ago };

    Reading reading_of(const std::string& key) {
        static const redis::Script script{lua::last_read_lua};
        const auto reply = redis_.call(script, {key}, seconds_of_silence);
        if (reply.text() == "not_recorded")
            throw std::runtime_error{"Redis does not record who reads a key while it saves to disk"};
        if (reply.text() == "no_such_key") return Reading::no_such_key;
        return reply.text() == "read" ? Reading::recent : Reading::long_ago;
    }

    Settings::Shop shop_;
    Redis redis_;
    MySql mysql_;
    rabbitmq::Queues queues_;
};

struct SoughtRole {
    std::string_view name;
    RoleTraces::Trace (RoleTraces::*trace)();
    /// The line to report; empty once the role has been seen to be vacant.
    std::string finding;
};

std::string look_for(const SoughtRole& role, RoleTraces& traces) try {
    const auto trace = (traces.*role.trace)();
    return trace ? fmt::format("a {} is running: {}", role.name, *trace) : "";
} catch (const std::runtime_error& error) {
    return fmt::format("a {} may be running: {}", role.name, error.what());
}

}  // namespace

std::vector<std::string> running_roles(const Settings& settings, std::string_view stopped) {
    std::vector<SoughtRole> roles{{"gateway", &RoleTraces::gateway},
                                  {"relay", &RoleTraces::relay},
                                  {"writer", &RoleTraces::writer},
                                  {"keeper", &RoleTraces::keeper},
                                  {"notifier", &RoleTraces::notifier}};
    for (const auto word : stopped | std::views::split(',')) {
        const std::string_view name{word.begin(), word.end()};
        if (std::erase_if(roles, [&](const SoughtRole& role) { return role.name == name; }) == 0)
            throw UsageError{"--stopped takes some of gateway,relay,writer,keeper,notifier, each once"};
    }

    RoleTraces traces{settings, store_options(settings)};
    const auto deadline = Clock::now() + time_to_fade;
    while (true) {
        const bool is_last_look = Clock::now() >= deadline;
        for (auto& role : roles) role.finding = look_for(role, traces);
        std::erase_if(roles, [](const SoughtRole& role) { return role.finding.empty(); });
        if (roles.empty() || is_last_look) break;
        sleep_unless_stopped({}, std::chrono::milliseconds{200});
    }
    std::vector<std::string> findings(roles.size());
    std::ranges::transform(roles, findings.begin(), &SoughtRole::finding);
    return findings;
}

}  // namespace seckill::cli
