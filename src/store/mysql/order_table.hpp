#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "store/mysql/connection.hpp"

// Migrating a large table of orders while the Java app goes on writing to it.
namespace seckill {

/// A smaller table is rebuilt in less time than the care below would take.
bool has_many_orders(MySql& mysql);

bool alters_orders(std::string_view migration_statement);

/// Runs a statement that `alters_orders`. If writes must wait for it, `blocking` first hears why.
void alter_orders(MySql& mysql, const std::string& text,
                  const std::function<void(std::string_view)>& blocking);

/// Why writes would wait for one of these statements, if they would. It tries them on an empty table of the
/// same form, which it then drops.
std::optional<std::string> why_writes_would_wait(MySql& mysql, std::span<const std::string> statements);

/// `alter_orders` may have been interrupted while the table was without its unique index.
void restore_unique_index(MySql& mysql);

}  // namespace seckill
