#include "store/installation.hpp"

#include <random>
#include <utility>

#include <fmt/format.h>
#include <boost/asio/ip/host_name.hpp>

#include "base/log.hpp"
#include "base/text.hpp"
#include "store/journal.hpp"
#include "store/redis/live_sale.hpp"
#include "store_lua.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

/// A loopback address means another server on each machine.
std::string host_and_port(const std::string& host, std::uint16_t port) {
    const bool loopback = host == "localhost" || host == "::1" || host.starts_with("127.");
    return fmt::format("{}:{}", loopback ? boost::asio::ip::host_name() : host, port);
}

std::string address_of(const MySqlOptions& mysql) {
    const auto& host = mysql.url.hosts.front();
    return fmt::format("{} at {}", mysql.url.path, host_and_port(host.name, host.port));
}

std::string address_of(const RedisOptions& options) {
    const auto& redis = options.redis;
    const auto& first = redis.addresses.front();
    return fmt::format("{}/{}{}{}", host_and_port(first.host, first.port), redis.master_name,
                       redis.master_name.empty() ? "" : "/", redis.database);
}

std::string installation_name(std::int64_t identity, std::string_view address) {
    return address.empty() ? std::to_string(identity) : fmt::format("{} ({})", identity, printable(address));
}

struct Whereabouts {
    std::int64_t identity = 0;
    /// The database as its server names it, and as the settings do.
    std::string mysql_server;
    std::string mysql_address;
    std::string redis_address;

    bool operator==(const Whereabouts&) const = default;
};

struct MySqlSide {
    Whereabouts found;
    /// Empty in a database that is new, or was just migrated.
    Whereabouts recorded;
    bool wall_clock = false;

    [[nodiscard]] bool has_record() const { return recorded.identity != 0; }

    /// A failover changes the server, and a proxy the address. A copy differs in both, or in its name.
    [[nodiscard]] bool is_where_it_was() const {
        return recorded.identity == found.identity &&
               (recorded.mysql_server == found.mysql_server || recorded.mysql_address == found.mysql_address);
    }
};

MySqlSide read_mysql_side(Stores& stores) {
    MySqlSide side{.found = {.mysql_address = address_of(stores.mysql.options()),
                             .redis_address = address_of(stores.redis.options())}};
    auto& [found, recorded, wall_clock] = side;
    stores.mysql.query(statement(sql::select_installation), [&](Row row) {
        row.read(found.identity, found.mysql_server, recorded.identity, recorded.mysql_server,
                 recorded.mysql_address, recorded.redis_address, wall_clock);
    });
    if (found.identity == 0) throw WentBack{"MySQL is being restored"};
    return side;
}

struct RedisSide {
    /// 0 in a Redis that is empty.
    std::int64_t identity = 0;
    /// Of the database that it belongs to.
    std::string mysql_address;
};

/// Nothing while Redis is away.
std::optional<RedisSide> read_redis_side(Redis& redis) {
    redis::Request request;
    request.add("HMGET", journal_head, "database", "address");
    const auto reply = redis.try_execute(std::move(request)).front();
    if (reply.failed()) return std::nullopt;
    const auto& fields = reply.array();
    return RedisSide{.identity = fields.at(0).is_nil() ? 0 : fields[0].integer(),
                     .mysql_address = fields.at(1).is_nil() ? "" : fields[1].text()};
}

/// False if Redis did not take it.
bool give_redis_to(Redis& redis, const Whereabouts& installation) {
    static const redis::Script script{lua::installation_lua};
    redis::Request request;
    request.call(script, {journal_head}, installation.identity, installation.mysql_address);
    const auto reply = redis.try_execute(std::move(request)).front();
    return !reply.failed() && reply.text() == "paired";
}

void write_whereabouts(MySql& mysql, const Whereabouts& found) {
    mysql.execute(statement(sql::record_whereabouts, found.identity, found.mysql_server, found.mysql_address,
                            found.redis_address));
}

/// Does nothing if another process has done so since `seen` was read.
void take_new_identity(Stores& stores, const MySqlSide& seen) {
    std::random_device random;
    auto found = seen.found;
    found.identity = std::uniform_int_distribution<std::int64_t>{1, 9'000'000'000'000'000}(random);
    stores.mysql.transact([&] {
        stores.mysql.value(statement(sql::lock_installation));
        if (read_mysql_side(stores).recorded != seen.recorded) return false;
        stores.mysql.value(statement(sql::lock_feed));
        stores.mysql.execute(statement(sql::change_identity, found.identity));
        write_whereabouts(stores.mysql, found);
        if (seen.has_record())
            log::info("database_is_a_copy",
                      {{"of", seen.recorded.mysql_address}, {"identity", found.identity}});
        return true;
    });
}

[[noreturn]] void refuse_other_installations_redis(const Whereabouts& found, const RedisSide& redis) {
    throw ForeignStores{fmt::format(
        "Redis at {} belongs to installation {}, and mysql.url names installation {}. Correct the settings; "
        "or, "
        "to delete the first one's sales and journal from this Redis, run `seckill pair --replace {}`",
        found.redis_address, installation_name(redis.identity, redis.mysql_address),
        installation_name(found.identity, found.mysql_address), redis.identity)};
}

/// Returns the stores' whereabouts, and whether Redis has been found to agree.
std::pair<Whereabouts, bool> compare_stores(Stores& stores) {
    const auto redis = read_redis_side(stores.redis);
    auto mysql = read_mysql_side(stores);
    const auto& [found, recorded, wall_clock] = mysql;
    if (stores.policy.beside_hmdp && !wall_clock) stores.mysql.execute(statement(sql::keep_wall_clock));
    // The settings of a running process do not change, so whatever has moved since then was a failover.
    const auto known = stores.installation.get();
    const bool vouched_for = known->paired && known->identity == found.identity;

    if (!redis) {
        if (vouched_for || mysql.is_where_it_was()) return {found, vouched_for};
        throw std::runtime_error{
            "only Redis can tell whether this database is a copy, and it does not answer"};
    }
    if (redis->identity != 0) {
        if (redis->identity != found.identity) refuse_other_installations_redis(found, *redis);
        // Redis knows the address too, since the record in MySQL may have gone back with a failover.
        if (!mysql.has_record()) {
            write_whereabouts(stores.mysql, found);
        } else if (!vouched_for && !mysql.is_where_it_was() && redis->mysql_address != found.mysql_address) {
            throw ForeignStores{
                fmt::format("Redis at {} belongs to the database {}, and mysql.url names {}. If that is a "
                            "copy, give it an "
                            "empty Redis of its own. If the database has moved there, run `seckill pair`",
                            found.redis_address, printable(recorded.mysql_address), found.mysql_address)};
        }
        if (redis->mysql_address.empty()) give_redis_to(stores.redis, found);
        return {found, true};
    }
    if (!vouched_for && !mysql.is_where_it_was()) {
        take_new_identity(stores, mysql);
        mysql = read_mysql_side(stores);
    }
    if (!vouched_for && recorded.redis_address != found.redis_address &&
        stores.mysql.value(statement(sql::has_sales)) == 1) {
        throw ForeignStores{
            fmt::format("the database {} belongs to Redis at {}, and redis.url names an empty one at {}. "
                        "Correct the settings; "
                        "or, if that one is to replace it, stop every process and run `seckill pair`",
                        found.mysql_address, printable(recorded.redis_address), found.redis_address)};
    }
    return {found, give_redis_to(stores.redis, found) || vouched_for};
}

}  // namespace

void check_installation(Stores& stores) {
    try {
        const auto [found, paired] = compare_stores(stores);
        stores.installation.set({found.identity, paired, follow_time_zone(stores.mysql)});
    } catch (const ForeignStores&) {
        stores.installation.set({});
        throw;
    }
}

void require_own_stores(Stores& stores) {
    if (!stores.installation.get()->paired) check_installation(stores);
}

void refuse_foreign_stores(Stores& stores) try {
    check_installation(stores);
} catch (const std::runtime_error& error) {
    log::warn("installation_not_checked", {{"cause", error.what()}});
}

void record_whereabouts(Stores& stores) {
    require_own_stores(stores);
    const auto known = stores.installation.get();
    const auto mysql = read_mysql_side(stores);
    if (!known->paired || known->identity != mysql.found.identity || mysql.recorded == mysql.found) return;
    write_whereabouts(stores.mysql, mysql.found);
    give_redis_to(stores.redis, mysql.found);
}

void pair_stores(Stores& stores, const Pairing& pairing) {
    auto mysql = read_mysql_side(stores);
    auto redis = read_redis_side(stores.redis);
    if (!redis) throw std::runtime_error{"Redis does not answer"};
    if (redis->identity != 0 && redis->identity == pairing.replace) {
        for (const auto sale : listed_sales(stores.redis)) {
            remove_from_redis(stores.redis, sale);
            if (sale.campaign != 0) stores.redis.run("UNLINK", stores.redis.keys().of(sale, Key::campaign));
        }
        stores.redis.run("UNLINK", journal_head, journal_entries);
        redis = RedisSide{};
    }
    if (redis->identity != 0 && (redis->identity != mysql.found.identity || pairing.copy))
        refuse_other_installations_redis(mysql.found, *redis);
    if (redis->identity == 0 && (pairing.copy || !mysql.is_where_it_was())) {
        take_new_identity(stores, mysql);
        mysql = read_mysql_side(stores);
    }
    write_whereabouts(stores.mysql, mysql.found);
    if (!give_redis_to(stores.redis, mysql.found)) throw std::runtime_error{"Redis did not take the pairing"};
    check_installation(stores);
}

std::string follow_time_zone(MySql& mysql) {
    const auto& setting = mysql.options().zone_setting;
    std::optional<std::string> recorded;
    bool may_give_way = false;
    const auto read = [&] {
        mysql.query(statement(sql::select_time_zone), [&](Row row) { row.read(recorded, may_give_way); });
    };
    read();
    if (!recorded || (may_give_way && !setting.empty())) {
        const auto name = setting.empty() ? Zone::name_on_this_machine() : setting;
        std::ignore = Zone{name};  // It throws for a name that no other process could read.
        mysql.execute(statement(sql::record_time_zone, name, !setting.empty()));
        read();
    }
    if (!recorded) throw WentBack{"MySQL is being restored"};
    const Zone zone{*recorded};
    if (!setting.empty() && setting != recorded && !zone.keeps_time_with(Zone{setting})) {
        throw ForeignStores{
            fmt::format("shop.time_zone is {0}, but the database {1} keeps its times in {2}. Leave the "
                        "setting out; or, to "
                        "change the zone of the whole installation, run `seckill time-zone {0}`",
                        setting, address_of(mysql.options()), *recorded)};
    }
    mysql.options().zone.change_to(zone);
    return *recorded;
}

void change_time_zone(MySql& mysql, const std::string& name) {
    std::ignore = Zone{name};  // It throws for an unknown name.
    mysql.execute(statement(sql::change_time_zone, name));
}

std::string name_of_installation(const Stores& stores) {
    return installation_name(stores.installation.get()->identity, address_of(stores.mysql.options()));
}

std::optional<std::string> installation_in_redis(Redis& redis) {
    const auto side = read_redis_side(redis);
    if (!side || side->identity == 0) return std::nullopt;
    return installation_name(side->identity, side->mysql_address);
}

bool is_foreign(const Stores& stores, std::string_view sender) {
    const auto identity = identity_in(sender);
    return identity && identity != stores.installation.get()->identity;
}

std::optional<std::int64_t> identity_in(std::string_view name) {
    return parse_integer(name.substr(0, name.find(' ')));
}

}  // namespace seckill
