#include "servers.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include <fmt/format.h>

#include "store/mysql/schema.hpp"
#include "support/eventually.hpp"
#include "wire.hpp"

namespace seckill::sim {

Servers::Servers() {
    // Only one of the three programs works at a time, and waking one on another core would double the time.
    cpu_set_t core{};
    CPU_SET(sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);

    // In memory, because thousands of restores would otherwise wait for the disk.
    std::string folder = "/dev/shm/seckill-sim-XXXXXX";
    support::require(mkdtemp(folder.data()) != nullptr, "a folder in /dev/shm");
    folder_ = folder;

    const auto clock_file = folder_ / "clock";
    const support::Descriptor file{open(clock_file.c_str(), O_RDWR | O_CREAT, 0600)};
    std::filesystem::resize_file(clock_file, sizeof(std::int64_t));
    clock_ = static_cast<std::int64_t*>(
        mmap(nullptr, sizeof(std::int64_t), PROT_WRITE, MAP_SHARED, file.get(), 0));
    *clock_ = beginning.time_since_epoch().count();
    wire.mysql_time = [this] { return now(); };

    setenv("SECKILL_SIM_CLOCK", clock_file.c_str(), 1);
    setenv("LD_PRELOAD", SIM_CLOCK_LIBRARY, 1);
    // Small hashes keep their order of insertion, and larger ones have another at each start of Redis.
    redis_server_.emplace(support::Words{"--hash-max-listpack-value", "1024", "--hash-max-listpack-entries",
                                         "4096", "--enable-debug-command", "local"});
    unsetenv("LD_PRELOAD");
    redis_.emplace(options().redis);

    start_mariadb();
    apply_migrations(options().mysql, {});
    mysql_.emplace(options().mysql);
    mysql_->query(
        {"SELECT table_name, GROUP_CONCAT(CONCAT('`', column_name, '`')), MAX(extra = 'auto_increment') "
         "FROM information_schema.columns WHERE table_schema = DATABASE() AND is_generated = 'NEVER' GROUP "
         "BY 1"},
        [this](Row row) {
            std::string name;
            row.read(name);
            row.read(tables_[name].columns, tables_[name].counts_ids);
        });
    empty_ = dump();
}

Servers::~Servers() {
    mysql_.reset();
    kill(mariadb_, SIGKILL);
    waitpid(mariadb_, nullptr, 0);
    std::filesystem::remove_all(folder_);
}

void Servers::start_mariadb() {
    std::filesystem::create_directories(folder_ / "data/shop");
    std::vector<std::string> words{
        "mariadbd", "--no-defaults", "--skip-grant-tables", "--skip-name-resolve", "--bind-address=127.0.0.1",
        "--port=" + mysql_port_.text(), fmt::format("--datadir={}/data", folder_.string()),
        // A MariaDB that starts deletes the temporary tables that it finds.
        fmt::format("--tmpdir={}", folder_.string()), fmt::format("--socket={}/socket", folder_.string()),
        fmt::format("--log-error={}/log", folder_.string()), "--user=root", "--innodb-log-file-size=32M",
        "--innodb-flush-log-at-trx-commit=0", "--innodb-stats-persistent=0", "--innodb-file-per-table=0",
        "--innodb-flush-method=fsync"};
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (auto& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    mariadb_ = fork();
    if (mariadb_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::ignore = freopen("/dev/null", "w", stderr);
        execvp("mariadbd", arguments.data());
        execv("/usr/sbin/mariadbd", arguments.data());
        _exit(127);
    }
    support::require(
        support::eventually([this] { return static_cast<bool>(support::connect_to(mysql_port_.number())); }),
        "mariadbd to start");
}

StoreOptions Servers::options() const {
    StoreOptions options{
        .redis = {.redis = redis::parse_url(redis_server_->url())},
        .mysql = {.url = parse_mysql_url(fmt::format("mysql://root@127.0.0.1:{}/shop", mysql_port_.number())),
                  .timeout = std::chrono::seconds{60},
                  .zone_setting = "UTC"},
        .rabbitmq = {.format = &rabbitmq::batch_format},
        .policy = {.overdue = std::chrono::seconds{4}, .id_prefix = "inc:order", .id_date_separator = ":"}};
    // A busy machine must not look like a fault.
    options.redis.redis.reply_timeout = options.redis.redis.connect_timeout = std::chrono::seconds{60};
    options.redis.redis.curiosity = redis::Curiosity::replication;
    return options;
}

void Servers::reset() {
    *clock_ = beginning.time_since_epoch().count();
    replace_redis({});
    for (const auto& [table, rows] : empty_) load_table(empty_, table);
}

Dump Servers::dump() {
    Dump dump;
    for (const auto& [name, table] : tables_) {
        std::vector<Sql> rows;
        mysql_->query({fmt::format("SELECT {} FROM {}", table.columns, name)}, [&](Row row) {
            std::vector<std::optional<std::string>> values(row.columns().size());
            for (auto& value : values) row.read(value);
            rows.push_back(statement("(?)", values));
        });
        dump[name] = rows.empty()
                         ? ""
                         : statement("INSERT INTO ? (?) VALUES ?", Sql{name}, Sql{table.columns}, rows).text;
    }
    return dump;
}

void Servers::hide_table(const std::string& table) {
    mysql_->execute({fmt::format("RENAME TABLE {} TO hidden", table)});
    hidden_ = table;
}

void Servers::load_table(const Dump& dump, const std::string& table) {
    if (table == hidden_) mysql_->execute({"RENAME TABLE hidden TO " + std::exchange(hidden_, {})});
    mysql_->execute({(tables_.at(table).counts_ids ? "TRUNCATE " : "DELETE FROM ") + table});
    if (const auto& rows = dump.at(table); !rows.empty()) mysql_->execute({rows});
}

std::map<std::string, std::string> Servers::texts_in_redis() {
    static const redis::Script script{R"(
        local read = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'}, zset = {'ZRANGE', 0, -1}, stream = {'XRANGE', '-', '+'}}
        local command = read[redis.call('TYPE', KEYS[1]).ok]
        return KEYS[1] .. cjson.encode(redis.call(command[1], KEYS[1], unpack(command, 2))))"};
    auto texts = copy_of_redis();
    for (auto& [key, text] : texts) text = redis_->call(script, {key}).text();
    return texts;
}

RedisCopy Servers::copy_of_redis() {
    RedisCopy copy;
    const auto keys = redis_->run("KEYS", "*");
    redis::Request dumps;
    for (const auto& key : keys.array()) dumps.add("DUMP", key.text());
    const auto values = redis_->execute(std::move(dumps));
    for (std::size_t at = 0; at < values.size(); ++at) copy[keys.array()[at].text()] = values[at].text();
    return copy;
}

void Servers::replace_redis(const RedisCopy& copy) {
    redis::Request request;
    request.add_keyless("FLUSHALL", "SYNC");
    for (const auto& [key, value] : copy) request.add("RESTORE", key, 0, value);
    redis_->execute(std::move(request));
    restart_redis();
}

void Servers::restart_redis() {
    redis_server_->command({"DEBUG", "CHANGE-REPL-ID"});
    redis_server_->command({"CLIENT", "KILL", "TYPE", "normal"});
    history_ = redis_server_->info("master_replid");
}

}  // namespace seckill::sim
