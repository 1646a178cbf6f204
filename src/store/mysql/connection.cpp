#include "store/mysql/connection.hpp"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <poll.h>
#include <cassert>

#include "base/invalid.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

/// Each is how some server says that it is read-only, as a master that was replaced is.
bool says_read_only(unsigned code) {
    constexpr unsigned mysql_read_only_mode = 1836;
    return code == ER_OPTION_PREVENTS_STATEMENT || code == mysql_read_only_mode ||
           code == ER_OPEN_AS_READONLY || code == ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION ||
           code == ER_INNODB_READ_ONLY;
}

/// After these the connection is of no more use. The server's own numbers go on above the client's.
bool ends_connection(unsigned code) {
    constexpr unsigned mysql_idle_timeout = 4031;
    const bool from_client = (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || code >= CER_MIN_ERROR;
    return from_client || code == ER_SERVER_SHUTDOWN || code == ER_CONNECTION_KILLED ||
           code == mysql_idle_timeout || says_read_only(code);
}

/// Between statements, a server has nothing to say but goodbye.
bool hung_up(MYSQL* handle) {
    pollfd socket{.fd = mysql_get_socket(handle), .events = POLLIN};
    return poll(&socket, 1, 0) != 0;
}

}  // namespace

ServerUrl parse_mysql_url(std::string_view url) {
    auto parsed =
        parse_server_url(url, {.setting = "mysql.url", .scheme = "mysql", .port = 3306, .tls_port = 3306});
    if (parsed.hosts.size() != 1) throw Invalid{"mysql.url", "must name one host"};
    if (parsed.path.empty()) throw Invalid{"mysql.url", "must end in /database"};
    return parsed;
}

bool MySqlError::duplicate_key() const {
    return code_ == ER_DUP_ENTRY;
}

bool MySqlError::missing_table() const {
    return code_ == ER_NO_SUCH_TABLE;
}

bool MySqlError::lock_wait_timeout() const {
    return code_ == ER_LOCK_WAIT_TIMEOUT;
}

bool MySqlError::refuses_row() const {
    constexpr unsigned mysql_check_failed = 3819;
    const std::string_view kind{class_.data(), class_.size()};
    return kind == "01" || kind == "22" || kind == "23" || kind == "45" || code_ == ER_NO_DEFAULT_FOR_FIELD ||
           code_ == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD || code_ == ER_NO_PARTITION_FOR_GIVEN_VALUE ||
           code_ == ER_SIGNAL_EXCEPTION || code_ == mysql_check_failed;
}

bool MySqlError::outage() const {
    return code_ != CR_SSL_CONNECTION_ERROR && (ends_connection(code_) || code_ == ER_CON_COUNT_ERROR);
}

void MySql::Close::operator()(MYSQL* handle) const {
    mysql_close(handle);
}

MySql::MySql(MySqlOptions options) : options_{std::move(options)} {
    // Not thread-safe when left to the first mysql_init.
    [[maybe_unused]] static const int initialised = mysql_library_init(0, nullptr, nullptr);
}

MySql::~MySql() = default;

std::int64_t MySql::execute(const Sql& sql) {
    query(sql, [](Row) {});
    return rows_changed_;
}

void MySql::query(const Sql& sql, const std::function<void(Row)>& visit) {
    connect_if_needed();
    send(unsent_start_.text.empty() ? sql.text : std::exchange(unsent_start_, {}).then(sql).text);
    rows_changed_ = 0;
    // Every result is taken off the connection first, so that `visit` may throw or ask something else.
    std::vector<std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)>> results;
    for (int more = 0; more == 0;) {
        if (mysql_field_count(handle_.get()) == 0) {
            rows_changed_ += static_cast<std::int64_t>(mysql_affected_rows(handle_.get()));
        } else if (!results.emplace_back(mysql_store_result(handle_.get()), mysql_free_result)) {
            fail();
        }
        more = mysql_more_results(handle_.get()) != 0 ? mysql_next_result(handle_.get()) : -1;
        if (more > 0) fail();
    }
    for (const auto& result : results) {
        std::vector<std::string_view> columns;
        while (const auto* const column = mysql_fetch_field(result.get())) columns.emplace_back(column->name);
        while (auto* const cells = mysql_fetch_row(result.get()))
            visit(Row{cells, mysql_fetch_lengths(result.get()), columns});
    }
}

void MySql::end_after(Sql last, Ending ending, const std::function<void(Row)>& visit) {
    query(last.then({ending == Ending::commit ? "COMMIT" : "ROLLBACK"}), visit);
    in_transaction_ = false;
}

std::int64_t MySql::insert_id() const {
    return static_cast<std::int64_t>(mysql_insert_id(handle_.get()));
}

void MySql::transact(const std::function<bool()>& work, Isolation isolation) {
    for (int tries = 1;; ++tries) {
        try {
            run_transaction(work, isolation);
            return;
        } catch (const MySqlError& error) {
            const bool contended = error.code() == ER_LOCK_DEADLOCK || error.code() == ER_LOCK_WAIT_TIMEOUT ||
                                   error.duplicate_key();
            if (!contended || tries == options_.tries) throw;
        }
    }
}

void MySql::run_transaction(const std::function<bool()>& work, Isolation isolation) {
    assert(!in_transaction_);
    connect_if_needed();
    // MySQL has no limit for an idle transaction but that for an idle connection.
    unsent_start_ = is_mariadb_ ? Sql{} : statement(sql::limit_idleness, 3);
    unsent_start_.then(
        statement(isolation == Isolation::snapshot ? sql::start_snapshot : sql::start_transaction));
    if (isolation == Isolation::snapshot) send(sql::isolate_snapshot);
    in_transaction_ = true;
    try {
        const bool wanted = work();
        if (in_transaction_) execute({wanted ? "COMMIT" : "ROLLBACK"});
        in_transaction_ = false;
    } catch (...) {
        in_transaction_ = false;
        unsent_start_ = {};
        if (!is_mariadb_ || (handle_ && mysql_rollback(handle_.get()) != 0)) handle_.reset();
        throw;
    }
    if (!is_mariadb_ && handle_) send(statement(sql::limit_idleness, 30).text);
}

void MySql::connect_if_needed() {
    if (in_transaction_) return;
    const auto now = std::chrono::steady_clock::now();
    // The server drops a connection after 30 idle seconds; do not race it.
    if (handle_ && (now - last_used_ > std::chrono::seconds{20} || hung_up(handle_.get()))) handle_.reset();
    if (handle_) return;
    if (!backoff_.allows(now)) throw MySqlError{*connect_failure_};
    try {
        connect();
        backoff_.succeeded();
    } catch (const MySqlError& error) {
        handle_.reset();
        backoff_.failed(std::chrono::steady_clock::now());
        connect_failure_ = error;
        mysql_link.down(error.what());
        throw;
    }
}

void MySql::connect() {
    handle_.reset(mysql_init(nullptr));
    if (!handle_) throw std::bad_alloc{};
    const auto set = [&](mysql_option option, auto value) { mysql_options(handle_.get(), option, &value); };
    set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
    set(MYSQL_OPT_LOCAL_INFILE, 0U);
    set(MYSQL_OPT_CONNECT_TIMEOUT, 2U);
    set(MYSQL_OPT_READ_TIMEOUT, static_cast<unsigned>(options_.timeout.count()));
    set(MYSQL_OPT_WRITE_TIMEOUT, static_cast<unsigned>(options_.timeout.count()));
    mysql_options(handle_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    const auto& url = options_.url;
    set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(url.tls));
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(url.tls));
    if (!options_.ca_file.empty()) mysql_options(handle_.get(), MYSQL_OPT_SSL_CA, options_.ca_file.c_str());

    const auto& host = url.hosts.front();
    if (mysql_real_connect(handle_.get(), host.name.c_str(), url.user.c_str(), url.password.c_str(),
                           url.path.c_str(), host.port, nullptr, CLIENT_MULTI_STATEMENTS) == nullptr) {
        throw MySqlError{mysql_errno(handle_.get()), mysql_error(handle_.get())};
    }
    if (url.tls && mysql_get_ssl_cipher(handle_.get()) == nullptr) {
        throw MySqlError{CR_SSL_CONNECTION_ERROR, "the server does not offer TLS"};
    }
    is_mariadb_ = mariadb_connection(handle_.get()) != 0;
    send(statement(sql::prepare_session, options_.lock_wait).text);
    send("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
}

void MySql::send(std::string_view sql) {
    if (!handle_) throw MySqlError{CR_SERVER_LOST, "the connection was lost in a transaction"};
    if (mysql_real_query(handle_.get(), sql.data(), sql.size()) != 0) fail();
    last_used_ = std::chrono::steady_clock::now();
    mysql_link.up();
}

void MySql::fail() {
    const auto code = mysql_errno(handle_.get());
    const std::string message = mysql_error(handle_.get());
    const std::string sql_state = mysql_sqlstate(handle_.get());
    if (ends_connection(code)) {
        handle_.reset();
        mysql_link.down(message);
    }
    throw MySqlError{code, message, sql_state};
}

}  // namespace seckill
