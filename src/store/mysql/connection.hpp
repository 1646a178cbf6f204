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
#include "base/currency.hpp"
#include "base/metrics.hpp"
#include "base/server_url.hpp"
#include "base/time.hpp"
#include "store/mysql/reader.hpp"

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
    /// That zone or the machine's, until journal/conventions.hpp has changed it to the installation's.
    Zone zone;
    /// `shop.currency`, which may be empty.
    std::string currency_setting;
    /// That currency or CNY, until it is changed to the installation's in the same way.
    Currency currency;
};

/// `mysql://user:password@host:port/database`, or `mysqls://` for verified TLS.
ServerUrl parse_mysql_url(std::string_view url);

class MySqlError : public std::runtime_error {
public:
    MySqlError(unsigned code, const std::string& message, std::string_view sql_state = "HY000")
        : std::runtime_error{"MySQL: " + message}, code_{code}, class_{sql_state[0], sql_state[1]} {}

    [[nodiscard]] unsigned code() const { return code_; }
    [[nodiscard]] bool duplicate_key() const;
    [[nodiscard]] bool missing_table() const;
    [[nodiscard]] bool lock_wait_timeout() const;
    /// The values do not fit a column, a constraint or a trigger, so the same row would be refused again.
    [[nodiscard]] bool refuses_row() const;
    /// The server could not be reached, as opposed to refusing.
    [[nodiscard]] bool outage() const;

private:
    unsigned code_;
    /// The first two signs of its SQLSTATE.
    std::array<char, 2> class_;
};

/// A bare connection for one thread, which trusts whatever MySQL says. It is for the schema, the installation
/// and reports on MySQL itself; all else goes through journal/records.hpp. It connects on demand, in UTC and
/// READ COMMITTED. Failures are thrown as `MySqlError`.
class MySql final : public Reader {
public:
    enum class Isolation : std::uint8_t { latest_commits, snapshot };
    enum class Ending : std::uint8_t { commit, roll_back };

    explicit MySql(MySqlOptions options);
    ~MySql() override;

    [[nodiscard]] const MySqlOptions& options() const override { return options_; }
    void query(const Sql& sql, const std::function<void(Row)>& visit) override;
    /// Returns the number of rows that its statements changed.
    std::int64_t execute(const Sql& sql);
    [[nodiscard]] std::int64_t insert_id() const;

    /// Commits what `work` did, unless it throws or returns false. After a deadlock, a lock wait or a lost
    /// race for a unique key, it rolls back and runs `work` again, a few times.
    void transact(const std::function<bool()>& work, Isolation isolation = Isolation::latest_commits);
    /// Ends the work of `transact`. The server runs `last` and the ending without waiting for this process,
    /// so the locks that `last` takes are safe from a process that freezes.
    void end_after(Sql last, Ending ending, const std::function<void(Row)>& visit);
    [[nodiscard]] bool in_transaction() const { return in_transaction_; }

private:
    struct Close {
        void operator()(st_mysql* handle) const;
    };

    void run_transaction(const std::function<bool()>& work, Isolation isolation);
    void connect_if_needed();
    void connect();
    void send(std::string_view sql);
    [[noreturn]] void fail();

    MySqlOptions options_;
    std::unique_ptr<st_mysql, Close> handle_;
    bool in_transaction_ = false;
    bool is_mariadb_ = false;
    /// The start of a transaction, which travels with its first statement.
    Sql unsent_start_;
    std::int64_t rows_changed_ = 0;
    std::chrono::steady_clock::time_point last_used_;
    Backoff backoff_;
    std::optional<MySqlError> connect_failure_;
};

}  // namespace seckill
