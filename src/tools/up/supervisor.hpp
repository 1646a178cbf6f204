#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <list>
#include <optional>

#include "tools/up/child.hpp"

namespace seckill::cli::up {

/// Keeps programs running until a signal asks us to stop. Make it before any other thread, as it blocks
/// those signals, and use it on the main thread only, whose end kills the programs.
class Supervisor {
public:
    using Clock = std::chrono::steady_clock;

    /// Thrown by every wait once SIGINT, SIGTERM or SIGHUP has come.
    struct Stopped : std::exception {};

    Supervisor();
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    /// Stops the programs in good order, the last one first.
    ~Supervisor();

    /// Runs a program to its end. Throws, with the end of its log, if it fails.
    void run(const Program& program);

    /// Starts a server, which is ready once `answers` says so.
    void start(Program program, std::function<bool()> answers);

    /// Waits until every server is ready. Throws, with the end of its log, if one ends or takes too long.
    void wait_for_servers();

    /// Returns whether `condition` came true in time. Meanwhile it starts again each server that dies.
    bool supervise_until(const std::function<bool()>& condition, Clock::duration timeout);

    [[noreturn]] void supervise();

private:
    struct Server {
        Program program;
        std::function<bool()> answers;
        bool was_ready = false;
        std::optional<Child> child;
        Clock::time_point started;
        Clock::duration pause{};
        Clock::time_point next_start;
    };

    void launch(Server& server);
    /// Returns whether all are running.
    bool revive();
    /// Returns early when a child ends.
    void wait(Clock::duration timeout);

    sigset_t signals_{};
    ProcessGroup group_;
    std::list<Server> servers_;
};

}  // namespace seckill::cli::up
