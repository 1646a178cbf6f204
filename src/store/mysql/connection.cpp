#include "store/mysql/connection.hpp"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <poll.h>

#include "base/invalid.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

/// After these the connection is of no more use. A read-only server may be a master that was replaced.
bool ends_connection(unsigned code) {
    const bool from_client = code >= CR_MIN_ERROR && code <= CR_MAX_ERROR;
    return from_client || code >= CER_MIN_ERROR || code == ER_SERVER_SHUTDOWN ||
           code == ER_CONNECTION_KILLED || code == ER_OPTION_PREVENTS_STATEMENT;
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
    connect_if_needed();
    send(sql.text);
    return static_cast<std::int64_t>(mysql_affected_rows(handle_.get()));
}

void MySql::query(const Sql& sql, const std::function<void(Row)>& visit) {
    connect_if_needed();
    send(sql.text);
    const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result{mysql_store_result(handle_.get()),
                                                                          mysql_free_result};
    if (!result) fail();
    while (auto* const cells = mysql_fetch_row(result.get()))
        visit(Row{cells, mysql_fetch_lengths(result.get())});
}

std::int64_t MySql::insert_id() const {
    return static_cast<std::int64_t>(mysql_insert_id(handle_.get()));
}

void MySql::transact(const std::function<bool()>& work) {
    for (int tries = 1;; ++tries) {
        try {
            run_transaction("START TRANSACTION", work);
            return;
        } catch (const MySqlError& error) {
            const bool contended = error.code() == ER_LOCK_DEADLOCK || error.code() == ER_LOCK_WAIT_TIMEOUT ||
                                   error.duplicate_key();
            if (!contended || tries == 3) throw;
        }
    }
}

void MySql::snapshot(const std::function<void()>& work) {
    execute({"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"});
    run_transaction("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", [&] {
        work();
        return true;
    });
}

void MySql::run_transaction(std::string_view begin, const std::function<bool()>& work) {
    connect_if_needed();
    send(begin);
    in_transaction_ = true;
    try {
        send(work() ? "COMMIT" : "ROLLBACK");
        in_transaction_ = false;
    } catch (...) {
        in_transaction_ = false;
        if (handle_ && mysql_rollback(handle_.get()) != 0) handle_.reset();
        throw;
    }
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
                           url.path.c_str(), host.port, nullptr, 0) == nullptr) {
        throw MySqlError{mysql_errno(handle_.get()), mysql_error(handle_.get())};
    }
    if (url.tls && mysql_get_ssl_cipher(handle_.get()) == nullptr) {
        throw MySqlError{CR_SSL_CONNECTION_ERROR, "the server does not offer TLS"};
    }
    send(sql::prepare_session);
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
    if (ends_connection(code)) {
        handle_.reset();
        mysql_link.down(message);
    }
    throw MySqlError{code, message};
}

}  // namespace seckill
