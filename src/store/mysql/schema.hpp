#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/mysql/connection.hpp"

namespace seckill {

struct Migration {
    int version = 0;
    std::string_view name;
    std::vector<std::string> statements;
};

/// A later release has migrated the database, so this program must stop.
class NewerSchema : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The version of the last migration that the database has had, or 0; and of the last that this program has.
std::int64_t stored_schema(MySql& mysql);
int own_schema();

/// Throws `NewerSchema`.
std::vector<Migration> pending_migrations(MySql& mysql);

/// These throw `NewerSchema`, or name `seckill migrate`, unless the schema is this program's.
void require_current_schema(MySql& mysql);
void require_schema(std::int64_t stored);

/// Rows that already break promise 1, each with the way out. They stand in the way of migrating.
std::vector<std::string> broken_rows(MySql& mysql);

/// Why writes to a large table of orders would have to wait for these, if they would.
std::optional<std::string> why_writes_would_wait(MySql& mysql, const std::vector<Migration>& pending);

struct MigrationProgress {
    std::function<void(const Migration&)> starting = [](const Migration&) {};
    /// Writes to a large table of orders are about to wait, for this reason.
    std::function<void(std::string_view)> blocking = [](std::string_view) {};
};

/// Applies what is pending. It may be interrupted anywhere and run again.
void apply_migrations(const MySqlOptions& options, const MigrationProgress& progress);

}  // namespace seckill
