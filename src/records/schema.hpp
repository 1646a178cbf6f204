#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "records/connection.hpp"

namespace seckill::records {

struct Migration {
    int version = 0;
    std::string_view name;
    std::vector<std::string> statements;
};

std::vector<Migration> pending_migrations(Connection& mysql);

/// Throws, naming `seckill migrate`, if the schema is older than this program's.
void require_current_schema(Connection& mysql);

/// Rows that already break promise 1, each with the way out. They stand in the way of migrating.
std::vector<std::string> broken_rows(Connection& mysql);

/// Applies what is pending. It may be interrupted anywhere and run again.
void migrate(const Options& options, const std::function<void(const Migration&)>& starting);

}  // namespace seckill::records
