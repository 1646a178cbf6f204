#include "journal/installation.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <fmt/format.h>
#include <boost/asio/ip/host_name.hpp>

#include "base/log.hpp"
#include "base/text.hpp"
#include "journal/conventions.hpp"
#include "journal_lua.hpp"
#include "journal_sql.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill {
namespace {

constexpr std::string_view before_machine = " on machine ";

/// A loopback address means another server on each machine.
std::string machine_of(const std::string& host) {
    const bool loopback = host == "localhost" || host == "::1" || host.starts_with("127.");
    return loopback ? fmt::format("{}{}", before_machine, boost::asio::ip::host_name()) : "";
}

std::string host_and_port(const std::string& host, std::uint16_t port) {
    return fmt::format("{}:{}", machine_of(host).empty() ? host : "localhost", port);
}

std::string_view without_machine(std::string_view address) {
    return address.substr(0, address.rfind(before_machine));
}

std::string address_of(const MySqlOptions& mysql) {
    const auto& host = mysql.url.hosts.front();
    return fmt::format("{} at {}{}", mysql.url.path, host_and_port(host.name, host.port),
                       machine_of(host.name));
}

std::string address_of(const RedisOptions& options) {
    const auto& redis = options.redis;
    const auto& first = redis.addresses.front();
    return fmt::format("{}/{}{}{}{}", host_and_port(first.host, first.port), redis.master_name,
                       redis.master_name.empty() ? "" : "/", redis.database, machine_of(first.host));
}

std::string installation_name(std::int64_t identity, std::string_view address) {
    return address.empty() ? std::to_string(identity) : fmt::format("{} ({})", identity, printable(address));
}

struct Whereabouts {
    /// The database as its server names it, and as the settings do.
    std::string mysql_server;
    std::string mysql_address;
    std::string redis_address;

    bool operator==(const Whereabouts&) const = default;
};

struct MySqlSide {
    /// The identity of its changes, which older releases knew too. Their copies of a database share it.
    std::int64_t journal = 0;
    /// 0 in a database that is new, or was just migrated.
    std::int64_t identity = 0;
    std::int64_t pairing = 0;
    Whereabouts last_seen;
    Whereabouts here;
    bool wall_clock = false;

    /// A failover changes the server, and a proxy the address. A copy differs in both, or in its name.
    [[nodiscard]] bool is_where_it_was() const {
        return last_seen.mysql_server == here.mysql_server || last_seen.mysql_address == here.mysql_address;
    }

    [[nodiscard]] bool knows_this_redis() const { return last_seen.redis_address == here.redis_address; }

    /// A machine that was renamed looks just like another machine with a copy.
    [[nodiscard]] bool may_be_where_it_was() const {
        return is_where_it_was() ||
               without_machine(last_seen.mysql_address) == without_machine(here.mysql_address);
    }
};

MySqlSide read_mysql_side(Stores& stores) {
    MySqlSide side{.here = {.mysql_address = address_of(stores.mysql.options()),
                            .redis_address = address_of(stores.redis.options())}};
    stores.mysql.connection().query(statement(sql::select_installation), [&](Row row) {
        row.read(side.journal, side.identity, side.pairing, side.last_seen.mysql_server,
                 side.last_seen.mysql_address, side.last_seen.redis_address, side.wall_clock,
                 side.here.mysql_server);
    });
    if (side.journal == 0) throw WentBack{"MySQL is being restored"};
    return side;
}

/// All 0 in a Redis that is empty. One that an older release left has only a `journal`.
struct RedisSide {
    std::int64_t journal = 0;
    std::int64_t identity = 0;
    std::int64_t pairing = 0;
    /// Of the database that it belongs to. It is right even when the record in MySQL has gone back.
    std::string mysql_address;

    [[nodiscard]] std::int64_t number() const { return identity != 0 ? identity : journal; }
    [[nodiscard]] bool names(const MySqlSide& mysql) const {
        return mysql_address == mysql.here.mysql_address;
    }

    [[nodiscard]] bool is_of_another_than(const MySqlSide& mysql) const {
        const auto differ = [](std::int64_t one, std::int64_t other) {
            return one != 0 && other != 0 && one != other;
        };
        return differ(journal, mysql.journal) || differ(identity, mysql.identity);
    }
};

/// Nothing while Redis is away.
std::optional<RedisSide> read_redis_side(Redis& redis) {
    redis::Request request;
    request.add("HMGET", journal_head, "database", "installation", "pairing", "address");
    const auto reply = redis.try_execute(std::move(request)).front();
    if (reply.failed()) return std::nullopt;
    const auto& fields = reply.array();
    const auto number_at = [&](std::size_t at) { return fields.at(at).is_nil() ? 0 : fields[at].integer(); };
    return RedisSide{number_at(0), number_at(1), number_at(2), fields.at(3).is_nil() ? "" : fields[3].text()};
}

/// False if Redis did not take it.
bool give_redis_to(Redis& redis, const MySqlSide& mysql) {
    static const redis::Script script{lua::installation_lua};
    redis::Request request;
    request.call(script, {journal_head}, mysql.identity, mysql.pairing, mysql.here.mysql_address);
    const auto reply = redis.try_execute(std::move(request)).front();
    return !reply.failed() && reply.text() == "paired";
}

std::int64_t random_identity() {
    std::random_device random;
    return std::uniform_int_distribution<std::int64_t>{1, 9'000'000'000'000'000}(random);
}

/// Records where the stores are, and these numbers, unless another process has changed the numbers since
/// `mysql` was read. Either way, it is read again.
void record(Stores& stores, MySqlSide& mysql, std::int64_t identity, std::int64_t pairing,
            std::int64_t journal) {
    stores.mysql.connection().transact([&] {
        const auto& [server, address, redis_address] = mysql.here;
        const bool recorded = stores.mysql.connection().execute(
                                  statement(sql::record_installation, identity, pairing, server, address,
                                            redis_address, mysql.identity, mysql.pairing)) == 1;
        if (recorded && journal != mysql.journal)
            stores.mysql.connection().execute(
                statement(sql::lock_position).then(statement(sql::change_journal_identity, journal)));
        return true;
    });
    mysql = read_mysql_side(stores);
}

/// A copy gets a journal of its own too, so that no process takes it for the original gone back.
void become_new_installation(Stores& stores, MySqlSide& mysql, const RedisSide& redis) {
    const bool is_copy = mysql.identity != 0;
    if (is_copy) log::info("database_is_a_copy", {{"of", mysql.last_seen.mysql_address}});
    record(stores, mysql, random_identity(), 0,
           is_copy && redis.journal == 0 ? random_identity() : mysql.journal);
}

[[noreturn]] void refuse_other_installations_redis(const MySqlSide& mysql, const RedisSide& redis) {
    throw ForeignStores{fmt::format(
        "Redis at {} belongs to installation {}, and mysql.url names {}. Correct the settings; or, "
        "to delete the first one's sales and journal from this Redis, run `seckill pair --replace {}`{}",
        mysql.here.redis_address, installation_name(redis.number(), redis.mysql_address),
        mysql.identity == 0 ? "the new database " + mysql.here.mysql_address
                            : "installation " + installation_name(mysql.identity, mysql.here.mysql_address),
        redis.number(),
        mysql.identity == 0 && redis.names(mysql) ? "; or, if the database is its backup, `seckill pair`"
                                                  : "")};
}

[[noreturn]] void refuse_second_redis(const MySqlSide& mysql) {
    throw ForeignStores{fmt::format(
        "the database {} belongs to Redis at {}, and redis.url names another at {}. Correct the settings; "
        "or, if that one is to take its place, stop every process and run `seckill pair`",
        mysql.here.mysql_address, printable(mysql.last_seen.redis_address), mysql.here.redis_address)};
}

[[noreturn]] void refuse_second_database(const MySqlSide& mysql, const RedisSide& redis) {
    throw ForeignStores{
        fmt::format("Redis at {} belongs to the database {}, and mysql.url names {}. If that is a copy, give "
                    "it an empty Redis of its own. If the database has moved there, run `seckill pair`",
                    mysql.here.redis_address, printable(redis.mysql_address), mysql.here.mysql_address)};
}

[[noreturn]] void refuse_other_machine(const MySqlSide& mysql) {
    throw ForeignStores{fmt::format(
        "the database was {}, and is now {}. If that machine was renamed or replaced, run `seckill pair`; "
        "if this is a copy, `seckill pair --copy`",
        printable(mysql.last_seen.mysql_address), mysql.here.mysql_address)};
}

/// Returns whether Redis has been found to agree. `mysql` is brought up to date with whatever this records.
bool compare_stores(Stores& stores, MySqlSide& mysql, const std::optional<RedisSide>& redis) {
    // The settings of a running process do not change, so whatever has moved since it checked them was a
    // failover.
    const auto known = stores.installation.get();
    const bool checked_before =
        known->paired && known->identity == mysql.identity && known->pairing == mysql.pairing;
    const bool is_original = checked_before || mysql.is_where_it_was();
    if (!redis) {
        if (is_original) return checked_before;
        throw std::runtime_error{
            "only Redis can tell whether this database is a copy, and it does not answer"};
    }
    if (redis->is_of_another_than(mysql)) refuse_other_installations_redis(mysql, *redis);

    if (redis->identity == 0) {
        // A Redis that was not this process's does not become so by being wiped.
        if (!known->refusal.empty()) throw ForeignStores{known->refusal};
        if (!is_original && mysql.may_be_where_it_was()) refuse_other_machine(mysql);
        if (!is_original) become_new_installation(stores, mysql, *redis);
        if (!checked_before && !mysql.knows_this_redis() &&
            stores.mysql.connection().value(statement(sql::has_sales)) == 1)
            refuse_second_redis(mysql);
        return give_redis_to(stores.redis, mysql) || checked_before;
    }
    if (redis->pairing < mysql.pairing) {
        if (!is_original || !mysql.knows_this_redis()) refuse_second_redis(mysql);
        return give_redis_to(stores.redis, mysql);  // It went back to before the last pairing.
    }
    const bool is_behind = mysql.identity == 0 || mysql.pairing < redis->pairing;
    if (!redis->names(mysql) && (is_behind || !is_original)) refuse_second_database(mysql, *redis);
    if (is_behind)
        record(stores, mysql, redis->identity, redis->pairing, mysql.journal);  // A backup was restored.
    return true;
}

void delete_sales_and_journal(Redis& redis) {
    for (const auto sale : listed_sales(redis)) {
        remove_from_redis(redis, sale);
        if (sale.campaign != 0) redis.run("UNLINK", redis.keys().of(sale, Key::campaign));
    }
    redis.run("UNLINK", journal_head, journal_entries);
}

}  // namespace

void check_installation(Stores& stores) try {
    // Pairing writes MySQL first. In this order, one under way never looks like a restored backup.
    const auto redis = read_redis_side(stores.redis);
    auto mysql = read_mysql_side(stores);
    const bool paired = compare_stores(stores, mysql, redis);
    const auto known = stores.installation.get();
    if (!paired && !known->refusal.empty()) throw ForeignStores{known->refusal};
    if (stores.policy.beside_hmdp && !mysql.wall_clock)
        stores.mysql.connection().execute(statement(sql::keep_wall_clock));
    const bool has_agreed = !known->conventions.time_zone.empty();
    auto conventions = follow_conventions(stores.mysql.connection(),
                                          has_agreed ? OtherSetting::gives_way : OtherSetting::is_refused);
    stores.installation.set({mysql.identity, mysql.pairing, paired, std::move(conventions)});
} catch (const ForeignStores& foreign) {
    stores.installation.set({.refusal = foreign.what()});
    throw;
}

void require_own_stores(Stores& stores) {
    if (!stores.installation.get()->paired) check_installation(stores);
}

void refuse_foreign_stores(Stores& stores) try {
    check_installation(stores);
    journal_currency(stores);
} catch (const std::runtime_error& error) {
    log::warn("installation_not_checked", {{"cause", error.what()}});
}

void record_whereabouts(Stores& stores) {
    check_installation(stores);
    journal_currency(stores);
    const auto known = stores.installation.get();
    auto mysql = read_mysql_side(stores);
    if (!known->paired || known->identity != mysql.identity || known->pairing != mysql.pairing ||
        mysql.last_seen == mysql.here)
        return;
    record(stores, mysql, mysql.identity, mysql.pairing, mysql.journal);
    give_redis_to(stores.redis, mysql);
}

void pair_stores(Stores& stores, const Pairing& pairing) {
    auto mysql = read_mysql_side(stores);
    auto redis = read_redis_side(stores.redis);
    if (!redis) throw std::runtime_error{"Redis does not answer"};
    if (redis->number() != 0 && redis->number() == pairing.replace) {
        delete_sales_and_journal(stores.redis);
        redis = RedisSide{};
    }
    // A backup that is older than the journal gets another identity for it when it is migrated.
    const bool is_old_backup = mysql.identity == 0 && redis->names(mysql);
    if ((redis->is_of_another_than(mysql) && !is_old_backup) || (pairing.copy && redis->identity != 0))
        refuse_other_installations_redis(mysql, *redis);
    if (redis->identity == 0 && (pairing.copy || !mysql.may_be_where_it_was()))
        become_new_installation(stores, mysql, *redis);

    record(stores, mysql, mysql.identity != 0 ? mysql.identity : redis->identity,
           std::max(mysql.pairing, redis->pairing) + 1, redis->journal != 0 ? redis->journal : mysql.journal);
    if (!give_redis_to(stores.redis, mysql)) throw std::runtime_error{"Redis did not take the pairing"};
    check_installation(stores);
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
