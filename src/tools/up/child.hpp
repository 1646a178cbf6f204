#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "settings/settings.hpp"

namespace seckill::cli::up {

struct Program {
    std::string name;
    std::vector<std::string> command;  ///< Starts with a full path. Anyone may read it: no passwords.
    EnvironmentVariables environment;
    std::filesystem::path folder;
    std::filesystem::path log;
};

/// A process that the kernel kills when the thread that started it ends.
class Child {
public:
    /// A `group` of 0 starts a new one. Without `input` it reads nothing.
    Child(const Program& program, pid_t group, const Descriptor* input = nullptr);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    /// Kills it if it still runs.
    ~Child();

    [[nodiscard]] pid_t pid() const { return pid_; }
    [[nodiscard]] bool running();
    void signal(int number);

    /// Once it has ended.
    [[nodiscard]] bool succeeded() const { return status_ == 0; }
    [[nodiscard]] std::string ending() const;

private:
    pid_t pid_ = 0;
    std::optional<int> status_;
};

/// A process group that is killed when we end, in whatever way. It catches our children's children,
/// which the kernel would spare, and keeps a terminal's Ctrl-C away from them until it is their turn.
class ProcessGroup {
public:
    ProcessGroup();
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    ~ProcessGroup();

    [[nodiscard]] pid_t id() const { return guard_->pid(); }

private:
    Descriptor lifeline_;
    std::optional<Child> guard_;
};

}  // namespace seckill::cli::up
