#include "tools/up/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace seckill::cli::up {
namespace {

std::vector<char*> to_c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& string : strings) pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// A server that is started again must not keep our buyers' connections open.
void close_inherited_files(long limit) {
    if (close_range(STDERR_FILENO + 1, ~0U, 0) == 0) return;
    for (int file = STDERR_FILENO + 1; file < limit; ++file) close(file);  // Before Linux 5.9.
}

}  // namespace

Child::Child(const Program& program, pid_t group, const Descriptor* input) {
    // Other threads may hold the allocator's locks, so all that the child needs is made before the fork.
    std::vector<std::string> words = program.command;
    std::vector<std::string> variables;
    variables.reserve(program.environment.size());
    for (const auto& [name, value] : program.environment)
        variables.push_back(fmt::format("{}={}", name, value));
    const auto arguments = to_c_strings(words);
    const auto environment = to_c_strings(variables);
    const Descriptor nothing{open("/dev/null", O_RDONLY | O_CLOEXEC), "cannot open /dev/null"};
    const Descriptor log{open(program.log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600),
                         "cannot write " + program.log.string()};
    const pid_t parent = getpid();
    const long open_file_limit = sysconf(_SC_OPEN_MAX);

    pid_ = fork();
    if (pid_ < 0) throw_errno("cannot start " + program.name);
    if (pid_ > 0) {
        setpgid(pid_, group);  // Also here, so that the group exists before the next child joins it.
        return;
    }

    sigset_t none;
    sigemptyset(&none);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, group);
    dup2((input != nullptr ? *input : nothing).get(), STDIN_FILENO);
    dup2(log.get(), STDOUT_FILENO);
    dup2(log.get(), STDERR_FILENO);
    close_inherited_files(open_file_limit);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (getppid() == parent && chdir(program.folder.c_str()) == 0) {
        execve(arguments[0], arguments.data(), environment.data());
    }
    constexpr int cannot_run = 127;
    _exit(cannot_run);
}

Child::~Child() {
    if (!running()) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

bool Child::running() {
    if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) != 0) status_ = status;
    return !status_;
}

void Child::signal(int number) {
    if (running()) kill(pid_, number);
}

std::string Child::ending() const {
    const int status = status_.value();
    return WIFSIGNALED(status) ? fmt::format("was killed by signal {}", WTERMSIG(status))
                               : fmt::format("ended with status {}", WEXITSTATUS(status));
}

ProcessGroup::ProcessGroup() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot open a pipe");
    const Descriptor watched{ends[0], {}};
    lifeline_ = Descriptor{ends[1], {}};

    // Nothing is ever written, so `read` returns when the kernel closes our end. The guard must
    // survive the parent-death signal of a Child, so its work is done by a subshell.
    const Program guard{.name = "sh",
                        .command = {"/bin/sh", "-c", "trap '' HUP; (read -r line; kill -s KILL 0); exit"},
                        .folder = "/",
                        .log = "/dev/null"};
    guard_.emplace(guard, 0, &watched);
}

ProcessGroup::~ProcessGroup() {
    kill(-id(), SIGKILL);
}

}  // namespace seckill::cli::up
