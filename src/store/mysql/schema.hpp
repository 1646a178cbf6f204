#pragma once

#include <functional>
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

std::vector<Migration> pending_migrations(MySql& mysql);

/// Throws, naming `seckill migrate`, if the schema is older than this program's.
void require_current_schema(MySql& mysql);

/// Rows that already break promise 1, each with the way out. They stand in the way of migrating.
std::vector<std::string> broken_rows(MySql& mysql);

/// Applies what is pending. It may be interrupted anywhere and run again.
void apply_migrations(const MySqlOptions& options, const std::function<void(const Migration&)>& starting);

}  // namespace seckill
