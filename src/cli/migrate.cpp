#include <memory>

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/running_roles.hpp"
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

/// Two schemas never run together.
void refuse_older_processes(const Settings& settings, const std::vector<Migration>& pending,
                            std::string_view stopped) {
    if (pending.front().version == 1) return;  // No process can run without the tables.
    const auto findings = running_roles(settings, stopped);
    if (findings.empty()) return;
    // Another machine may have migrated meanwhile, and started this release.
    if (MySql mysql{store_options(settings).mysql}; pending_migrations(mysql).empty()) return;
    throw std::runtime_error{fmt::format(
        "nothing was changed, because a process of an earlier release must not meet the new schema.\n  {}\n"
        "Stop every `seckill serve` of this installation, and migrate again. If you know that none of them "
        "has such a role, say so with --stopped ROLES",
        fmt::join(findings, "\n  "))};
}

void announce(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

/// As a comment, so that the output of a dry run stays SQL.
void warn_of_waiting_writes(const MySqlOptions& options, const std::vector<Migration>& pending) try {
    MySql mysql{options};
    if (const auto reason = why_writes_would_wait(mysql, pending))
        announce("-- Writes to tb_voucher_order will have to wait while it is rebuilt. " + *reason);
} catch (const MySqlError& error) {
    if (error.outage()) throw;
    // A dry run may be made by a user who can create no table.
    announce(fmt::format("-- It is not known whether writes to tb_voucher_order will have to wait. {}",
                         error.what()));
}

struct MigrateFlags {
    bool dry_run = false;
    std::string stopped;
};

int migrate_aloud(const Settings& settings, const MigrateFlags& flags) {
    const auto options = store_options(settings).mysql;
    const auto pending = migrations_to_run(options);
    if (flags.dry_run) {
        warn_of_waiting_writes(options, pending);
        for (const auto& migration : pending)
            fmt::print("-- {}\n{};\n\n", migration.name, fmt::join(migration.statements, ";\n\n"));
        fmt::print("-- {} migrations are pending. Nothing was changed.\n", pending.size());
        return 0;
    }
    if (!pending.empty()) {
        refuse_older_processes(settings, pending, flags.stopped);
        warn_of_waiting_writes(options, pending);
        apply_migrations(
            options,
            {.starting = [](const Migration& next) { announce(fmt::format("Applying {}", next.name)); },
             .blocking =
                 [](std::string_view reason) {
                     announce(fmt::format("  Writes to tb_voucher_order wait now. {}", reason));
                 }});
    }
    fmt::print("The schema is up to date.\n");
    Stores stores{store_options(settings)};
    refuse_foreign_stores(stores);
    return 0;
}

}  // namespace

void migrate(const Settings& settings) {
    const auto options = store_options(settings).mysql;
    const auto pending = migrations_to_run(options);
    if (pending.empty()) return;
    refuse_older_processes(settings, pending, {});
    apply_migrations(options, {});
}

void add_migrate(Command root) {
    auto command = root.add("migrate", "Create the tables, or extend hmdp's");
    const auto flags = std::make_shared<MigrateFlags>();
    command.flag("--dry-run", flags->dry_run, "Check the rows and print the SQL, but change nothing");
    command.option("--stopped", flags->stopped,
                   "Roles that no process has, if that cannot be seen: writer,relay");
    command.runs([command, flags] { return migrate_aloud(command.settings(), *flags); });
}

}  // namespace seckill::cli
