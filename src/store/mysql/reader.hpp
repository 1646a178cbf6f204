#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "store/mysql/row.hpp"
#include "store/mysql/statement.hpp"

namespace seckill {

struct MySqlOptions;

/// What a function takes that only reads MySQL. It is usually given `Stores::mysql` or a `Transaction`, which
/// both prove first that MySQL has not gone back.
class Reader {
public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;

    [[nodiscard]] virtual const MySqlOptions& options() const = 0;
    virtual void query(const Sql& sql, const std::function<void(Row)>& visit) = 0;

    template <typename T>
    std::vector<T> column(const Sql& sql) {
        std::vector<T> values;
        query(sql, [&](Row row) { row.read(values.emplace_back()); });
        return values;
    }

    /// The first cell; nothing if it is NULL or there is no row.
    template <typename T = std::int64_t>
    std::optional<T> value(const Sql& sql) {
        std::optional<T> found;
        query(sql, [&](Row row) { row.read(found); });
        return found;
    }
};

}  // namespace seckill
