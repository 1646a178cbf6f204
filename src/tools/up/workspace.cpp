#include "tools/up/workspace.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <array>
#include <fstream>
#include <set>
#include <thread>

#include "base/crypto.hpp"
#include "cli/command.hpp"
#include "settings/document.hpp"
#include "tools/up/network.hpp"

namespace seckill::cli::up {
namespace {

constexpr std::array port_keys{
    std::pair{"redis", &Access::Ports::redis},       std::pair{"mariadb", &Access::Ports::mariadb},
    std::pair{"rabbitmq", &Access::Ports::rabbitmq}, std::pair{"erlang", &Access::Ports::erlang},
    std::pair{"epmd", &Access::Ports::epmd},
};

constexpr std::array password_keys{
    std::pair{"redis", &Access::Passwords::redis},
    std::pair{"mariadb", &Access::Passwords::mariadb},
    std::pair{"rabbitmq", &Access::Passwords::rabbitmq},
    std::pair{"erlang", &Access::Passwords::erlang},
};

constexpr std::string_view first_settings =
    R"(# Made by `seckill up`, which keeps your edits. They count from its next start.
# docs/settings.md describes every key.

[http]
listen = "127.0.0.1:8081"

[admin]
token = "{token}"

[redis]
url = "redis://:{redis_password}@127.0.0.1:{redis_port}/0"

[rabbitmq]
url = "amqp://{name}:{rabbitmq_password}@127.0.0.1:{rabbitmq_port}/%2F"

[mysql]
url = "mysql://{name}:{mariadb_password}@127.0.0.1:{mariadb_port}/{name}"

[log]
orders = false  # A drill would fill the terminal with its wins.
)";

/// Whatever the file does not give is made anew.
Access read_access(const std::filesystem::path& path) {
    const toml::table saved =
        std::filesystem::exists(path) ? config::parse_document(read_settings_file(path)) : toml::table{};
    Access access;
    for (const auto& [key, port] : port_keys)
        access.ports.*port = saved["ports"][key].value_or<std::uint16_t>(0);
    for (const auto& [key, password] : password_keys) {
        access.passwords.*password = saved["passwords"][key].value_or(random_hex());
    }
    return access;
}

void write_access(const std::filesystem::path& path, const Access& access) {
    std::string text =
        "# How `seckill up` starts its servers. Your settings are in seckill.toml.\n\n[ports]\n";
    for (const auto& [key, port] : port_keys) text += fmt::format("{} = {}\n", key, access.ports.*port);
    text += "\n[passwords]\n";
    for (const auto& [key, password] : password_keys) {
        text += fmt::format("{} = \"{}\"\n", key, access.passwords.*password);
    }
    write_private_file(path, text);
}

Access::Ports with_free_ports(Access::Ports ports) {
    std::set<std::uint16_t> chosen{0};
    for (const auto& [key, member] : port_keys) {
        std::uint16_t& port = ports.*member;
        while (obstacle_to_listening(loopback(port)) || !chosen.insert(port).second) port = free_port();
    }
    return ports;
}

std::filesystem::path make_folder(const std::filesystem::path& named) {
    // MariaDB's paths end at 512 bytes, and it needs room for its own names.
    constexpr std::size_t longest = 350;
    std::error_code error;
    const auto folder = std::filesystem::weakly_canonical(std::filesystem::absolute(named, error), error);
    if (folder.native().size() > longest) {
        throw UsageError{fmt::format("MariaDB needs --dir to have a path of at most {} bytes", longest)};
    }
    // RabbitMQ hands its path to a shell, between double quotes.
    if (folder.native().find_first_of("\"$`\\") != std::string::npos) {
        throw UsageError{R"(RabbitMQ needs --dir to have a path without ", $, ` and \)"};
    }
    if (!error && std::filesystem::create_directories(folder, error)) {
        write_private_file(folder / ".gitignore", "*\n");
    }
    if (error) throw UsageError{fmt::format("cannot use the folder {}: {}", named.string(), error.message())};
    return std::filesystem::canonical(folder);
}

}  // namespace

Workspace::Workspace(const std::filesystem::path& folder) : folder_{make_folder(folder)} {
    lock();
    const auto access_path = folder_ / "servers.toml";
    const bool has_settings = std::filesystem::exists(settings_path());
    if (has_settings && !std::filesystem::exists(access_path)) {
        throw UsageError{
            fmt::format("{} was not written by `seckill up`; choose another --dir, or use `seckill serve`",
                        settings_path().string())};
    }

    access_ = read_access(access_path);
    const Access::Ports before = std::exchange(access_.ports, with_free_ports(access_.ports));
    if (has_settings) {
        const Settings settings =
            parse_settings({read_settings_file(settings_path())}, {}, Completeness::partial);
        follow_move("redis", settings.redis.url, before.redis, access_.ports.redis);
        follow_move("rabbitmq", settings.rabbitmq.url, before.rabbitmq, access_.ports.rabbitmq);
        follow_move("mysql", settings.mysql.url, before.mariadb, access_.ports.mariadb);
    }
    write_access(access_path, access_);
    if (!has_settings) write_first_settings();
}

void Workspace::set_listener(const Settings::Endpoint& listener) const {
    const SettingsFile file = read_settings_file(settings_path());
    const std::string address = to_string(listener);
    if (to_string(parse_settings({file}, {}, Completeness::partial).http.listen) == address) return;
    write_private_file(file.path, config::with_text_value(file, "http", "listen", address));
}

void Workspace::lock() {
    const auto path = folder_ / "up.pid";
    lock_ =
        Descriptor{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "cannot write " + path.string()};
    // One that was killed just now needs a moment to let go.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    while (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) throw_errno("cannot lock " + path.string());
        if (std::chrono::steady_clock::now() > deadline) {
            std::string holder;
            std::ifstream{path} >> holder;
            throw std::runtime_error{fmt::format(
                "`seckill up` is already running in {} (process {}); stop it, or choose another --dir",
                folder_.string(), holder)};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
    std::ofstream{path} << getpid() << '\n';
}

void Workspace::write_first_settings() const {
    const auto& [ports, passwords] = access_;
    write_private_file(
        settings_path(),
        fmt::format(
            first_settings, fmt::arg("token", random_hex()), fmt::arg("name", Access::name),
            fmt::arg("redis_password", passwords.redis), fmt::arg("redis_port", ports.redis),
            fmt::arg("rabbitmq_password", passwords.rabbitmq), fmt::arg("rabbitmq_port", ports.rabbitmq),
            fmt::arg("mariadb_password", passwords.mariadb), fmt::arg("mariadb_port", ports.mariadb)));
}

void Workspace::follow_move(std::string_view section, const std::string& url, std::uint16_t from,
                            std::uint16_t to) const {
    const std::string old_address = "@" + to_string(loopback(from));
    const std::size_t at = url.find(old_address);
    if (from == to || at == std::string::npos) return;
    const std::string moved = std::string{url}.replace(at, old_address.size(), "@" + to_string(loopback(to)));
    write_private_file(settings_path(),
                       config::with_text_value(read_settings_file(settings_path()), section, "url", moved));
}

void write_private_file(const std::filesystem::path& path, std::string_view content) {
    const std::string what = "cannot write " + path.string();
    const std::string fresh = path.string() + ".new";
    const Descriptor file{open(fresh.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600),
                          what};
    while (!content.empty()) {
        const ssize_t written = write(file.get(), content.data(), content.size());
        if (written < 0) throw_errno(what);
        content.remove_prefix(static_cast<std::size_t>(written));
    }
    if (fsync(file.get()) != 0) throw_errno(what);
    std::filesystem::rename(fresh, path);
}

}  // namespace seckill::cli::up
