#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "journal/stores.hpp"
#include "support/port.hpp"
#include "support/redis_server.hpp"

namespace seckill::sim {

/// For each table, in the order in which a real dump loads them, the statement that fills it.
using Dump = std::map<std::string, std::string>;
/// Each key with its value, as DUMP gives it.
using RedisCopy = std::map<std::string, std::string>;

/// A real Redis and a real MariaDB that run on the simulation's clock. All seeds use the same two.
class Servers {
public:
    static constexpr Instant beginning =
        std::chrono::sys_days{std::chrono::year{2030} / 4 / 13} + std::chrono::hours{10};

    Servers();
    Servers(const Servers&) = delete;
    ~Servers();

    /// For a new process, which shares nothing with any other.
    [[nodiscard]] StoreOptions options() const;
    /// Empty stores with today's schema, at the time `beginning`.
    void reset();

    [[nodiscard]] Instant now() const { return Instant{std::chrono::milliseconds{*clock_}}; }
    void advance(std::chrono::milliseconds length) { *clock_ = *clock_ + length.count(); }

    /// The simulation's own connections, which see the stores as they are.
    MySql& mysql() { return *mysql_; }
    Redis& redis() { return *redis_; }

    Dump dump();
    void load_table(const Dump& dump, const std::string& table);
    /// Takes a table out of sight, as a dump does from its DROP until it unlocks the table. Loading it brings
    /// it back.
    void hide_table(const std::string& table);

    RedisCopy copy_of_redis();
    /// Each key with its name and all that is in it.
    std::map<std::string, std::string> texts_in_redis();
    /// Both give Redis a new history.
    void replace_redis(const RedisCopy& copy);
    void restart_redis();
    [[nodiscard]] const std::string& history() const { return history_; }

private:
    void start_mariadb();

    std::filesystem::path folder_;
    volatile std::int64_t* clock_ = nullptr;
    std::optional<support::RedisServer> redis_server_;
    support::Port mysql_port_;
    pid_t mariadb_ = 0;
    std::optional<MySql> mysql_;
    std::optional<Redis> redis_;
    std::string history_;

    struct Table {
        std::string columns;
        bool counts_ids = false;
    };
    std::map<std::string, Table> tables_;
    Dump empty_;
    std::string hidden_;
};

}  // namespace seckill::sim
