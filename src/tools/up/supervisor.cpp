#include "tools/up/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <thread>

#include "base/log.hpp"

namespace seckill::cli::up {
namespace {

constexpr std::chrono::milliseconds poll_interval{50};
constexpr std::chrono::minutes start_timeout{10};  // Recovering a large database takes minutes.
constexpr std::chrono::seconds stop_timeout{30};
constexpr std::chrono::seconds longest_pause{5};

std::runtime_error failure_of(const Program& program, std::string_view what) {
    constexpr std::streamoff shown = 1500;
    std::ifstream log{program.log, std::ios::ate};
    const std::streamoff skipped = std::max<std::streamoff>(log.tellg() - shown, 0);
    log.seekg(skipped);
    std::string end;
    if (skipped > 0) std::getline(log, end);
    end.assign(std::istreambuf_iterator{log}, {});
    return std::runtime_error{
        fmt::format("{} {}. The end of {}:\n{}", program.name, what, program.log.string(), end)};
}

bool is_ignored(int signal) {
    struct sigaction action{};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

Supervisor::Supervisor() {
    std::signal(SIGCHLD, SIG_DFL);  // If it came ignored, no child could be waited for.
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&signals_, signal);
    if (!is_ignored(SIGHUP)) sigaddset(&signals_, SIGHUP);  // Respect nohup.
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

Supervisor::~Supervisor() {
    for (; !servers_.empty(); servers_.pop_back()) {
        std::optional<Child>& child = servers_.back().child;
        if (!child) continue;
        child->signal(SIGTERM);
        child->signal(SIGCONT);
        // A server may miss the signal while it starts, and has no clients to be gentle with then.
        const auto patience = servers_.back().was_ready ? stop_timeout : std::chrono::seconds{1};
        const auto deadline = Clock::now() + patience;
        while (child->running() && Clock::now() < deadline) std::this_thread::sleep_for(poll_interval / 5);
    }
}

void Supervisor::run(const Program& program) {
    Child child{program, group_.id()};
    while (child.running()) wait(poll_interval);
    if (!child.succeeded()) throw failure_of(program, child.ending());
}

void Supervisor::start(Program program, std::function<bool()> answers) {
    Server& server = servers_.emplace_back();
    server.program = std::move(program);
    server.answers = std::move(answers);
    launch(server);
}

void Supervisor::wait_for_servers() {
    for (Server& awaited : servers_) {
        while (!awaited.answers()) {
            for (Server& server : servers_) {
                if (!server.child->running()) throw failure_of(server.program, server.child->ending());
            }
            if (Clock::now() > awaited.started + start_timeout)
                throw failure_of(awaited.program, "does not answer");
            wait(poll_interval);
        }
        awaited.was_ready = true;
    }
}

bool Supervisor::supervise_until(const std::function<bool()>& condition, Clock::duration timeout) {
    const auto deadline = Clock::now() + timeout;
    while (!condition()) {
        if (Clock::now() > deadline) return false;
        revive();
        wait(poll_interval);
    }
    return true;
}

void Supervisor::supervise() {
    // The long wait is only a net under SIGCHLD.
    while (true) wait(revive() ? std::chrono::seconds{5} : poll_interval);
}

void Supervisor::launch(Server& server) {
    server.started = Clock::now();
    server.child.emplace(server.program, group_.id());
}

bool Supervisor::revive() {
    bool all_running = true;
    for (Server& server : servers_) {
        if (server.child && server.child->running()) continue;
        all_running = false;
        const auto now = Clock::now();
        if (server.child) {
            log::warn("restarting a server", {{"server", server.program.name},
                                              {"which", server.child->ending()},
                                              {"log", server.program.log.string()}});
            server.child.reset();
            const bool keeps_dying = now - server.started < 6 * longest_pause;
            server.pause = keeps_dying
                               ? std::min<Clock::duration>(2 * server.pause + poll_interval, longest_pause)
                               : Clock::duration{};
            server.next_start = now + server.pause;
        }
        if (now < server.next_start) continue;
        try {
            launch(server);
        } catch (const std::system_error& error) {
            log::warn("cannot start a server", {{"server", server.program.name}, {"error", error.what()}});
            server.next_start = now + longest_pause;
        }
    }
    return all_running;
}

void Supervisor::wait(Clock::duration timeout) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(timeout);
    const timespec limit{.tv_sec = seconds.count(),
                         .tv_nsec = std::chrono::nanoseconds{timeout - seconds}.count()};
    const int signal = sigtimedwait(&signals_, nullptr, &limit);
    if (signal > 0 && signal != SIGCHLD) throw Stopped{};
}

}  // namespace seckill::cli::up
