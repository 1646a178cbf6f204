#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/port.hpp"

namespace seckill::support {

using Words = std::vector<std::string>;

/// Asks for a server on Debian's own settings, with only its address, its files and `daemonize` changed.
struct AsDebianInstallsIt {};

/// A real redis-server, or $SECKILL_REDIS_SERVER, on a free loopback port. It saves nothing unless told
/// to. It dies with this object, or with the thread that started it.
class RedisServer {
public:
    /// Returns once it answers. `arguments` are such as {"--requirepass", "secret"}.
    explicit RedisServer(Words arguments = {});
    explicit RedisServer(AsDebianInstallsIt /*tag*/);
    RedisServer(const RedisServer&) = delete;
    RedisServer& operator=(const RedisServer&) = delete;
    ~RedisServer();

    [[nodiscard]] std::uint16_t port() const { return port_.number(); }
    /// 127.0.0.1:port
    [[nodiscard]] std::string address() const { return "127.0.0.1:" + port_.text(); }
    /// redis://127.0.0.1:port
    [[nodiscard]] std::string url() const { return "redis://" + address(); }
    [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }

    /// Runs a command on a connection of its own. Nil is "(nil)", an error starts with "-", and an array
    /// is its elements, one a line. Throws if the server does not answer.
    std::string command(const Words& words);
    /// One field of INFO, such as "role"; empty if there is none.
    std::string info(std::string_view field);
    /// How often the server has run a command, named in lower case.
    int calls(std::string_view name);

    /// SIGKILL.
    void kill();
    /// Kills it if it runs, and starts it on the same port and files.
    void restart();
    /// SIGSTOP and SIGCONT.
    void freeze();
    void thaw();
    [[nodiscard]] bool answering() const { return pid_ != 0 && !frozen_; }

    /// Returns once `master` counts this server in a WAIT.
    void replicate(RedisServer& master);

private:
    void start_first(const std::string& settings);
    void start();

    Port port_;
    Words arguments_;
    std::string password_;
    std::filesystem::path directory_;
    pid_t pid_ = 0;
    bool frozen_ = false;
};

/// Throws, naming `what` was awaited, unless `came` is true.
void require(bool came, const std::string& what);

}  // namespace seckill::support
