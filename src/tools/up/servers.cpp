#include "tools/up/servers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "tools/up/network.hpp"

namespace seckill::cli::up {
namespace {

/// The folders of PATH, each with two of its neighbours: the one with RabbitMQ's own script, because Debian's
/// wrapper in sbin switches user and folder; and sbin, which a normal user's PATH lacks.
std::vector<std::filesystem::path> search_folders() {
    std::vector<std::filesystem::path> folders;
    std::istringstream path{process_environment()["PATH"]};
    for (std::string entry; std::getline(path, entry, ':');) {
        if (entry.empty()) continue;
        for (const char* neighbour : {"../lib/rabbitmq/bin", ".", "../sbin"}) {
            folders.push_back(std::filesystem::absolute(entry) / neighbour);
        }
    }
    return folders;
}

/// A program of one server, in that server's folder, with none of our secrets in its environment.
Program program_in(const std::filesystem::path& folder, std::string name, const std::string& log) {
    std::filesystem::create_directories(folder);
    EnvironmentVariables environment = process_environment();
    std::erase_if(environment, [](const auto& variable) {
        return variable.first != "PATH" && variable.first != "TZ" && variable.first != "LD_LIBRARY_PATH";
    });
    environment["HOME"] = folder;
    environment["LANG"] = "C.UTF-8";
    return {.name = std::move(name), .environment = environment, .folder = folder, .log = folder / log};
}

void start_redis(const Installed& installed, const Workspace& workspace, Supervisor& supervisor) {
    const std::uint16_t port = workspace.access().ports.redis;
    const std::string& password = workspace.access().passwords.redis;
    Program redis = program_in(workspace.folder() / "redis", "Redis", "redis.log");
    write_private_file(redis.folder / "redis.conf", fmt::format("bind 127.0.0.1\n"
                                                                "port {}\n"
                                                                "requirepass {}\n"
                                                                "appendonly yes\n"
                                                                "appendfsync always\n"
                                                                "save \"\"\n"
                                                                "maxmemory-policy noeviction\n",
                                                                port, password));
    redis.command = {installed.redis, "./redis.conf"};
    supervisor.start(redis, [port, ping = fmt::format("AUTH {}\r\nPING\r\n", password)] {
        return first_answer(loopback(port), ping).ends_with("+PONG\r\n");
    });
}

void start_rabbitmq(const Installed& installed, const Workspace& workspace, Supervisor& supervisor) {
    const auto& [ports, passwords] = workspace.access();
    const auto folder = workspace.folder() / "rabbitmq";

    Program epmd = program_in(folder, "epmd", "epmd.log");
    epmd.command = {installed.epmd, "-address", "127.0.0.1", "-port", std::to_string(ports.epmd)};
    supervisor.start(epmd, [port = ports.epmd] {
        constexpr std::string_view list_names{"\0\1n", 3};
        return !first_answer(loopback(port), list_names).empty();
    });

    // Naming a default user keeps `guest` from being made.
    write_private_file(folder / "rabbitmq.conf",
                       fmt::format("listeners.tcp.1 = 127.0.0.1:{}\n"
                                   "default_user = {}\n"
                                   "default_pass = {}\n"
                                   "log.console.level = warning\n",
                                   ports.rabbitmq, Access::name, passwords.rabbitmq));
    write_private_file(folder / ".erlang.cookie", passwords.erlang);
    write_private_file(folder / "plugins", "[].\n");
    Program rabbitmq = program_in(folder, "RabbitMQ", "rabbitmq.log");
    rabbitmq.command = {installed.rabbitmq};
    rabbitmq.environment.insert({
        {"RUNNING_UNDER_SYSTEMD", "true"},  // The script then becomes the broker, which makes it our child.
        {"ERL_EPMD_ADDRESS", "127.0.0.1"},
        {"ERL_EPMD_PORT", std::to_string(ports.epmd)},
        {"ERL_AFLAGS", "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}"},
        {"RABBITMQ_NODENAME", "seckill@localhost"},
        {"RABBITMQ_DIST_PORT", std::to_string(ports.erlang)},
        {"RABBITMQ_CONF_ENV_FILE", "/dev/null"},
        {"RABBITMQ_CONFIG_FILE", folder / "rabbitmq.conf"},
        {"RABBITMQ_ADVANCED_CONFIG_FILE", folder / "advanced.config"},
        {"RABBITMQ_ENABLED_PLUGINS_FILE", folder / "plugins"},
        {"RABBITMQ_MNESIA_BASE", folder / "data"},
        {"RABBITMQ_LOG_BASE", folder},
        {"RABBITMQ_LOGS", "-"},
        // It shares the cores with us: few schedulers, which neither spin nor bind themselves to a core.
        {"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", "+S 2:2 +stbt u +sbwt none +sbwtdcpu none +sbwtdio none"},
    });
    supervisor.start(rabbitmq, [port = ports.rabbitmq] {
        constexpr std::string_view protocol_header{"AMQP\0\0\x09\x01", 8};
        return !first_answer(loopback(port), protocol_header).empty();
    });
}

/// An eighth of the machine's memory, within reason. MariaDB touches it only as the tables grow.
long buffer_pool_megabytes() {
    const long megabytes = sysconf(_SC_PHYS_PAGES) / (1024L * 1024 / sysconf(_SC_PAGESIZE));
    return std::clamp(megabytes / 8, 128L, 2048L);
}

/// Paths are relative, because the install script splits them at spaces.
std::vector<std::string> mariadb_command(const std::string& program, std::string_view data) {
    std::vector<std::string> command{program,      "--no-defaults",       fmt::format("--datadir=./{}", data),
                                     "--tmpdir=.", "--skip-name-resolve", "--innodb-log-file-size=256M"};
    if (geteuid() == 0) command.emplace_back("--user=root");
    return command;
}

void start_mariadb(const Installed& installed, const Workspace& workspace, Supervisor& supervisor) {
    const auto& [ports, passwords] = workspace.access();
    const auto folder = workspace.folder() / "mariadb";

    if (!std::filesystem::exists(folder / "data")) {
        // Under another name until it is whole, so that an interrupted first start is made again.
        Program install = program_in(folder, "mariadb-install-db", "install.log");
        std::filesystem::remove_all(folder / "data.new");
        install.command = mariadb_command(installed.mariadb_install, "data.new");
        install.command.insert(install.command.end(),
                               {"--skip-test-db", "--auth-root-authentication-method=socket"});
        supervisor.run(install);
        std::filesystem::rename(folder / "data.new", folder / "data");
    }

    write_private_file(folder / "account.sql",
                       fmt::format("CREATE DATABASE IF NOT EXISTS {0} CHARACTER SET utf8mb4;\n"
                                   "CREATE OR REPLACE USER '{0}'@'127.0.0.1' IDENTIFIED BY '{1}';\n"
                                   "GRANT ALL ON *.* TO '{0}'@'127.0.0.1';\n"
                                   "DROP USER IF EXISTS 'root'@'localhost';\n",
                                   Access::name, passwords.mariadb));
    Program mariadb = program_in(folder, "MariaDB", "mariadb.log");
    mariadb.command = mariadb_command(installed.mariadb, "data");
    mariadb.command.insert(
        mariadb.command.end(),
        {"--bind-address=127.0.0.1", fmt::format("--port={}", ports.mariadb),
         "--socket=", "--init-file=" + (folder / "account.sql").string(), "--character-set-server=utf8mb4",
         fmt::format("--innodb-buffer-pool-size={}M", buffer_pool_megabytes()),
         "--innodb-flush-log-at-trx-commit=1", "--max-connections=500", "--log-warnings=1"});
    supervisor.start(mariadb, [port = ports.mariadb] { return !first_answer(loopback(port), "").empty(); });
}

}  // namespace

Installed find_programs() {
    const auto folders = search_folders();
    std::vector<std::string_view> programs;
    std::set<std::string_view> packages;
    const auto find = [&](std::string_view program, std::string_view package) {
        for (const std::filesystem::path& folder : folders) {
            if (access((folder / program).c_str(), X_OK) == 0) {
                return (std::filesystem::canonical(folder) / program).string();
            }
        }
        programs.push_back(program);
        packages.insert(package);
        return std::string{};
    };

    Installed installed{.redis = find("redis-server", "redis-server"),
                        .mariadb = find("mariadbd", "mariadb-server-core"),
                        .mariadb_install = find("mariadb-install-db", "mariadb-server-core"),
                        .rabbitmq = find("rabbitmq-server", "rabbitmq-server"),
                        .epmd = find("epmd", "rabbitmq-server")};
    find("my_print_defaults", "mariadb-client-core");  // The install script runs it.
    if (programs.empty()) return installed;
    throw std::runtime_error{fmt::format("`up` needs {} on PATH. On Debian: sudo apt-get install {}",
                                         fmt::join(programs, ", "), fmt::join(packages, " "))};
}

void start_servers(const Installed& installed, const Workspace& workspace, Supervisor& supervisor) {
    start_rabbitmq(installed, workspace, supervisor);  // The slowest goes first.
    start_redis(installed, workspace, supervisor);
    start_mariadb(installed, workspace, supervisor);
    supervisor.wait_for_servers();
}

}  // namespace seckill::cli::up
