#include <memory>

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/service.hpp"
#include "journal/installation.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::cli {
namespace {

std::vector<Migration> migrations_to_run(const MySqlOptions& options) {
    auto patient = options;
    patient.timeout = std::chrono::hours{1};  // The check reads every order.
    MySql mysql{patient};
    auto pending = pending_migrations(mysql);
    if (const auto broken = pending.empty() ? std::vector<std::string>{} : broken_rows(mysql);
        !broken.empty()) {
        throw std::runtime_error{
            fmt::format("nothing was changed, because these rows break the promise never to oversell. Mend "
                        "them and migrate again.\n  {}",
                        fmt::join(broken, "\n  "))};
    }
    return pending;
}

int migrate_aloud(const Settings& settings, bool dry_run) {
    Stores stores{store_options(settings)};
    const auto& options = stores.mysql.options();
    const auto pending = migrations_to_run(options);
    if (dry_run) {
        for (const auto& migration : pending)
            fmt::print("-- {}\n{};\n\n", migration.name, fmt::join(migration.statements, ";\n\n"));
        fmt::print("-- {} migrations are pending. Nothing was changed.\n", pending.size());
        return 0;
    }
    if (!pending.empty()) {
        apply_migrations(options, [](const Migration& migration) {
            fmt::print("Applying {}\n", migration.name);
            std::fflush(stdout);
        });
    }
    fmt::print("The schema is up to date.\n");
    refuse_foreign_stores(stores);
    return 0;
}

}  // namespace

void migrate(const Settings& settings) {
    const auto options = store_options(settings).mysql;
    if (!migrations_to_run(options).empty()) apply_migrations(options, [](const Migration&) {});
}

void add_migrate(Command root) {
    auto command = root.add("migrate", "Create the tables, or extend hmdp's");
    const auto dry_run = std::make_shared<bool>();
    command.flag("--dry-run", *dry_run, "Check the rows and print the SQL, but change nothing");
    command.runs([command, dry_run] { return migrate_aloud(command.settings(), *dry_run); });
}

}  // namespace seckill::cli
