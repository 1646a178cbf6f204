#include "cli/lock_job.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <iterator>
#include <map>
#include <sstream>
#include <system_error>
#include <utility>

namespace seckill::cli {
namespace {

sigset_t job_signals(std::initializer_list<int> numbers) {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : numbers) sigaddset(&set, number);
    return set;
}

[[noreturn]] void become_command(std::vector<std::string>& words, int starter) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::int64_t fence = 0;
    if (recv(starter, &fence, sizeof fence, MSG_WAITALL) != sizeof fence) _exit(EXIT_FAILURE);
    // Permits have no token, and that of an enclosing `seckill lock` must not pass for one.
    unsetenv("SECKILL_FENCE");
    if (fence != 0) setenv("SECKILL_FENCE", std::to_string(fence).c_str(), 1);

    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (auto& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    execvp(words.front().c_str(), arguments.data());

    const int failure = errno;
    std::perror(("seckill: cannot run " + words.front()).c_str());
    _exit(failure == ENOENT ? 127 : 126);
}

/// Follows parents and not a process group, because a group of its own would cost the command its terminal.
void signal_descendants(int number) {
    std::multimap<pid_t, pid_t> children;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc", ignored}) {
        std::string stat;  // pid (name) state parent ...
        std::getline(std::ifstream{entry.path() / "stat"}, stat, '\0');
        const std::size_t name_end = stat.rfind(')');
        if (name_end == std::string::npos) continue;
        std::istringstream fields{stat.substr(0, stat.find('(')) + stat.substr(name_end + 1)};
        pid_t pid = 0;
        char state = 0;
        pid_t parent = 0;
        if (fields >> pid >> state >> parent) children.emplace(parent, pid);
    }
    for (std::vector parents{getpid()}; !parents.empty();) {
        const auto [first, last] = children.equal_range(parents.back());
        parents.pop_back();
        for (auto child = first; child != last; ++child) {
            kill(child->second, number);
            parents.push_back(child->second);
        }
        children.erase(first, last);
    }
}

/// Collects the children that have ended, and returns the wait status of `child` if it is among them.
std::optional<int> reap(pid_t child) {
    std::optional<int> found;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == child) found = status;
    }
    return found;
}

/// Returns once this process has no descendant left.
void end_descendants(std::chrono::milliseconds grace) {
    const auto kill_at = std::chrono::steady_clock::now() + grace;
    const sigset_t child_ended = job_signals({SIGCHLD});
    const timespec tick{.tv_sec = 0, .tv_nsec = 10'000'000};
    signal_descendants(SIGTERM);
    for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
        if (ended > 0) continue;
        if (std::chrono::steady_clock::now() >= kill_at) signal_descendants(SIGKILL);
        sigtimedwait(&child_ended, nullptr, &tick);
    }
}

/// A child's status as a shell gives it. If a signal killed the child, the work that it left is ended first.
int finish_job(int wait_status, std::chrono::milliseconds grace) {
    if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
    end_descendants(grace);
    return 128 + WTERMSIG(wait_status);
}

/// The guard heeds only this signal. Its value is the signal to pass on to the command. When it comes because
/// the guard's parent has died, the guard ends the command's processes.
int guard_signal() {
    return SIGRTMIN;
}

/// The guard must outlive `killall -9 seckill`, which goes by the name, and `pkill -9 -f seckill`, which goes
/// by the arguments. Those lie end to end in memory, from the program's name on.
void rename_guard() {
    const std::string name = "lock-guard";
    prctl(PR_SET_NAME, name.c_str());
    std::ifstream file{"/proc/self/cmdline"};
    const std::string shown{std::istreambuf_iterator<char>{file}, {}};
    const auto start = shown.find(std::string{program_invocation_name} + '\0');
    if (start == std::string::npos) return;
    const std::size_t room = shown.size() - start - 1;
    std::fill_n(program_invocation_name, room, '\0');
    name.copy(program_invocation_name, room);
}

/// Starts with all signals blocked. `command_mask` is the mask that the command is to have.
[[noreturn]] void become_guard(std::vector<std::string>& words, int starter, pid_t parent,
                               const sigset_t& command_mask, std::chrono::milliseconds grace) {
    rename_guard();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, guard_signal());
    if (getppid() != parent) _exit(EXIT_FAILURE);
    std::array<int, 2> guard_has_left{};
    const pid_t command = pipe2(guard_has_left.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (command < 0) {
        std::perror("seckill: cannot start the command");
        _exit(126);
    }
    if (command == 0) {
        close(guard_has_left[1]);
        char nothing = 0;
        if (read(guard_has_left[0], &nothing, 1) != 0) _exit(EXIT_FAILURE);
        pthread_sigmask(SIG_SETMASK, &command_mask, nullptr);
        become_command(words, starter);
    }
    // A kill of the whole process group or session must spare the guard, because the command may have started
    // processes outside them. The command itself stays, and so keeps its terminal.
    setsid();
    for (const int descriptor : {guard_has_left[0], guard_has_left[1], starter}) close(descriptor);

    const sigset_t awaited = job_signals({SIGCHLD, guard_signal()});
    while (getppid() == parent) {
        if (const auto status = reap(command)) _exit(finish_job(*status, grace));
        siginfo_t received{};
        if (sigwaitinfo(&awaited, &received) == guard_signal() && received.si_code == SI_QUEUE)
            kill(command, received.si_value.sival_int);
    }
    end_descendants(grace);
    _exit(EXIT_FAILURE);
}

}  // namespace

LockJob::LockJob(std::vector<std::string> words, std::chrono::milliseconds grace) : grace_{grace} {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot start the command"};
    }
    std::signal(SIGCHLD, SIG_DFL);     // If it were ignored, the command's status would be discarded.
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans stay within reach, also when the guard is gone.

    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    const pid_t self = getpid();
    guard_ = fork();
    if (guard_ == 0) {
        close(ends[0]);
        become_guard(words, ends[1], self, usual, grace);
    }
    const int failure = errno;
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    if (guard_ < 0) throw std::system_error{failure, std::generic_category(), "cannot start the command"};
    close(ends[1]);
    starter_ = ends[0];
}

LockJob::~LockJob() {
    if (starter_ < 0) return;
    close(starter_);
    waitpid(guard_, nullptr, 0);
}

std::optional<int> LockJob::run(std::int64_t fence, const std::stop_token& stop) {
    const sigset_t awaited =
        job_signals({SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH});
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    const std::stop_callback wake{stop, [waiter = pthread_self()] { pthread_kill(waiter, SIGCHLD); }};
    send(starter_, &fence, sizeof fence, MSG_NOSIGNAL);
    close(std::exchange(starter_, -1));

    for (;;) {
        if (const auto status = reap(guard_)) return finish_job(*status, grace_);
        if (stop.stop_requested()) {
            end_descendants(grace_);
            return std::nullopt;
        }
        siginfo_t received{};
        const int number = sigwaitinfo(&awaited, &received);
        // The terminal sends its keys' signals to the command as well, but a hang-up perhaps only here.
        const bool has_it = received.si_code == SI_KERNEL && number != SIGHUP;
        if (number > 0 && number != SIGCHLD && !has_it)
            sigqueue(guard_, guard_signal(), {.sival_int = number});
    }
}

}  // namespace seckill::cli
