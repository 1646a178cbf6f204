#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/backoff.hpp"
#include "base/metrics.hpp"
#include "base/server_url.hpp"
#include "base/time.hpp"
#include "store/mysql/changes.hpp"
#include "store/mysql/row.hpp"
#include "store/mysql/statement.hpp"

struct st_mysql;

namespace seckill {

inline metrics::Link mysql_link{"mysql"};

struct MySqlOptions {
    ServerUrl url;
    std::string ca_file;
    std::chrono::seconds timeout{10};
    std::chrono::seconds lock_wait{5};
    /// How often a transaction that met another is run.
    int tries = 3;
    /// `shop.time_zone`, which may be empty.
    std::string zone_setting;
    /// That zone or the machine's, until journal/time_zone.hpp has changed it to the installation's.
    Zone zone;
};

/// `mysql://user:password@host:port/database`, or `mysqls://` for verified TLS.
ServerUrl parse_mysql_url(std::string_view url);

class MySqlError : public std::runtime_error {
public:
    MySqlError(unsigned code, const std::string& message, std::string_view sql_state = "HY000")
        : std::runtime_error{"MySQL: " + message}, code_{code}, class_{sql_state[0], sql_state[1]} {}

    [[nodiscard]] unsigned code() const { return code_; }
    [[nodiscard]] bool duplicate_key() const;
    /// The values do not fit a column, a constraint or a trigger, so the same row would be refused again.
    [[nodiscard]] bool refuses_row() const;
    /// The server could not be reached, as opposed to refusing.
    [[nodiscard]] bool outage() const;

private:
    unsigned code_;
    /// The first two signs of its SQLSTATE.
    std::array<char, 2> class_;
};

/// MySQL for one thread. It connects on demand, in UTC and READ COMMITTED. Failures are thrown as
/// `MySqlError`.
class MySql {
public:
    explicit MySql(MySqlOptions options);
    MySql(const MySql&) = delete;
    MySql& operator=(const MySql&) = delete;
    ~MySql();

    [[nodiscard]] const MySqlOptions& options() const { return options_; }

    /// Returns the number of rows changed.
    std::int64_t execute(const Sql& sql);
    void query(const Sql& sql, const std::function<void(Row)>& visit);
    [[nodiscard]] std::int64_t insert_id() const;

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

    /// For tables that no promise rests on; otherwise use `Stores::transact`.
    /// Commits what `work` did, unless it throws or returns false. After a deadlock, a lock wait or a lost
    /// race for a unique key, it rolls back and runs `work` again, a few times.
    void transact(const std::function<bool()>& work);

    /// Ends the work of `transact`. The server runs `last` and commits without waiting for this process, so
    /// the locks that `last` takes are safe from a process that freezes.
    void commit_after(Sql last, const std::function<void(Row)>& visit);

    [[nodiscard]] bool in_transaction() const { return in_transaction_; }

    /// Emptied at the start of each transaction.
    [[nodiscard]] Changes& changes() { return changes_; }

    /// Runs `work` on one unchanging view of the data.
    void snapshot(const std::function<void()>& work);

private:
    struct Close {
        void operator()(st_mysql* handle) const;
    };

    void run_transaction(std::string_view begin, const std::function<bool()>& work);
    void connect_if_needed();
    void connect();
    void send(std::string_view sql);
    [[noreturn]] void fail();

    MySqlOptions options_;
    std::unique_ptr<st_mysql, Close> handle_;
    bool in_transaction_ = false;
    bool is_mariadb_ = false;
    Changes changes_;
    std::chrono::steady_clock::time_point last_used_;
    Backoff backoff_;
    std::optional<MySqlError> connect_failure_;
};

}  // namespace seckill
