#include <fmt/format.h>
#include <sys/stat.h>

#include <memory>

#include "api/demo_sales.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "cli/service.hpp"
#include "journal/installation.hpp"
#include "login/test_logins.hpp"
#include "settings/words.hpp"
#include "tools/up/network.hpp"
#include "tools/up/servers.hpp"

namespace seckill::cli {
namespace up {
namespace {

struct Options {
    std::string folder = ".seckill";
    std::optional<std::string> port;
    bool demo = false;
};

std::optional<std::uint16_t> chosen_port(const Options& options) {
    if (!options.port) return std::nullopt;
    const auto port = parse_whole_number(*options.port);
    if (!port || *port < 0 || *port > UINT16_MAX) throw UsageError{"--port must be a number from 0 to 65535"};
    return *port == 0 ? free_port() : static_cast<std::uint16_t>(*port);
}

/// The folder's own file, then the one of `--config`, then the environment.
Settings settings_of(const Workspace& workspace, const std::optional<std::string>& extra_file) {
    std::vector<SettingsFile> files{read_settings_file(workspace.settings_path())};
    const Settings own = parse_settings(files, {}, Completeness::partial);
    if (extra_file) files.push_back(read_settings_file(*extra_file));
    Settings settings = parse_settings(files, process_environment());
    // A URL left in the shell must not have us migrate a real database and sell a demo from it.
    if (settings.redis.url != own.redis.url || settings.rabbitmq.url != own.rabbitmq.url ||
        settings.mysql.url != own.mysql.url) {
        throw UsageError{
            "`up` runs servers of its own, but --config or a SECKILL_*_URL variable names others; "
            "leave those out, or use `seckill serve`"};
    }
    return settings;
}

void check_free(const Settings::Endpoint& listener, std::string_view remedy) {
    if (const auto obstacle = obstacle_to_listening(listener)) {
        throw std::runtime_error{fmt::format("cannot listen on {}: {}; choose another {}",
                                             to_string(listener), obstacle.message(), remedy)};
    }
}

/// The folder may have been moved, or its machine renamed, and its servers still belong together.
void adopt_own_servers(const Settings& settings, const Workspace& workspace) try {
    Stores stores{store_options(settings)};
    try {
        check_installation(stores);
    } catch (const ForeignStores&) {
        pair_stores(stores, {});
    }
} catch (const ForeignStores&) {
    // The usual remedy needs the servers, which end with this process.
    throw ForeignStores{fmt::format(
        "its database is of another installation than its Redis. If you meant to load that dump, delete {}, "
        "which has the sales and the journal from before",
        (workspace.folder() / "redis").string())};
}

struct Demo {
    SaleId race{};
    SaleId wait_list{};
    SaleId draw{};
    std::string buyer_token;
};

/// Makes an open sale of each kind, and a buyer who has bought nothing.
Demo make_demo(const Settings& settings) {
    ReadyStores stores{settings};
    const login::TestLogins login{1, login::TestLogins::Purpose::demo};
    login.create(stores);
    return {.race = api::create_demo_sale(stores, {.kind = api::DemoKind::race, .stock = 600}),
            .wait_list = api::create_demo_sale(stores, {.kind = api::DemoKind::wait_list}),
            .draw = api::create_demo_sale(stores, {.kind = api::DemoKind::draw}),
            .buyer_token = login.token(0)};
}

void print_welcome(const Settings& settings, const Workspace& workspace, const std::optional<Demo>& demo) {
    const std::string shop = local_url(settings.http.listen);
    const std::string admin = settings.admin.listen.host.empty() ? shop : local_url(settings.admin.listen);
    std::string text = fmt::format("\nseckill is up at {}\n\n", shop);
    if (demo) {
        text += fmt::format(
            "Buy a voucher:\n\n"
            "  curl -X POST -H 'authorization: {2}' {0}/voucher-order/seckill/{1}\n\n"
            "Start here    {0}/demo/\n"
            "A race        {0}/demo/?sale={1}\n"
            "A wait list   {0}/demo/?sale={3}\n"
            "A draw        {0}/demo/?sale={4}\n",
            shop, demo->race, demo->buyer_token, demo->wait_list, demo->draw);
    }
    fmt::print(
        "{}Console       {}/console/\n"
        "Admin token   under [admin] in {}\n"
        "Rehearse      seckill drill --buyers 100000 --stock 1000\n\n"
        "Ctrl-C stops everything. The data stays for the next start.\n",
        text, admin, workspace.settings_path().string());
    std::fflush(stdout);
}

void remember(const Workspace& workspace) {
    try {
        remember_settings_file(workspace.settings_path());
    } catch (const std::filesystem::filesystem_error& error) {
        fmt::print(stderr, "Other commands will need --config {}, as {} cannot be written.\n",
                   workspace.settings_path().string(), error.path1().string());
    }
}

[[noreturn]] void serve_until_stopped(const Options& options, const std::optional<std::string>& extra_file) {
    const auto port = chosen_port(options);
    const Installed installed = find_programs();
    umask(S_IRWXG | S_IRWXO);  // The folder holds passwords and orders.
    const Workspace workspace{options.folder};

    Settings settings = settings_of(workspace, extra_file);
    Settings::Endpoint& listener = settings.http.listen;
    listener.port = port.value_or(listener.port != 0 ? listener.port : free_port());
    check_free(listener, "--port");
    if (!settings.admin.listen.host.empty()) check_free(settings.admin.listen, "admin.listen");
    if (port) workspace.set_listener(listener);

    fmt::print("Starting Redis, RabbitMQ and MariaDB in {}\n", workspace.folder().string());
    std::fflush(stdout);
    Supervisor supervisor;
    start_servers(installed, workspace, supervisor);
    migrate(settings);
    adopt_own_servers(settings, workspace);
    remember(workspace);

    const Service service{settings, {.demo = options.demo}};
    const auto ready = [&] {
        constexpr std::string_view request = "GET /readyz HTTP/1.1\r\nHost: up\r\nConnection: close\r\n\r\n";
        return first_answer(listener, request).starts_with("HTTP/1.1 200");
    };
    if (!supervisor.supervise_until(ready, std::chrono::minutes{1})) {
        throw std::runtime_error{"the service cannot reach its servers; check the URLs in " +
                                 workspace.settings_path().string()};
    }
    print_welcome(settings, workspace, options.demo ? std::optional{make_demo(settings)} : std::nullopt);
    supervisor.supervise();
}

}  // namespace
}  // namespace up

void add_up(Command root) {
    const auto options = std::make_shared<up::Options>();
    Command command = root.add("up", "Start private Redis, RabbitMQ and MariaDB, and serve with them");
    command.option("--dir", options->folder, "Where the data and seckill.toml are kept; by default .seckill");
    command.option("--port", options->port,
                   "The HTTP port, 0 for any; by default the last one, at first 8081");
    command.flag("--demo", options->demo,
                 "Make a race, a wait list and a draw, and serve a buyer's page that needs no login");
    command.runs([options, command] {
        try {
            up::serve_until_stopped(*options, command.config());
        } catch (const up::Supervisor::Stopped&) {
            return 0;
        }
    });
}

}  // namespace seckill::cli
