#include "wire.hpp"

#include <mysql.h>
#include <sys/socket.h>

#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/format.h>
#include <seckill/redis/blocking.hpp>

#include "carry/parked.hpp"
#include "store/rabbitmq/queues.hpp"

namespace seckill::sim {

// The names after `asm` are the linker's: see CMakeLists.txt.
#define EXECUTE "_ZN7seckill5redis14BlockingClient7executeENS0_7RequestE"
#define FACTS "_ZN7seckill5redis14BlockingClient5factsENS0_6OriginE"
int real_query(MYSQL* handle, const char* text, unsigned long size) asm("__real_mysql_real_query");
int simulated_query(MYSQL* handle, const char* text, unsigned long size) asm("__wrap_mysql_real_query");
void real_close(MYSQL* handle) asm("__real_mysql_close");
void simulated_close(MYSQL* handle) asm("__wrap_mysql_close");
redis::Replies real_execute(redis::BlockingClient* client, redis::Request request) asm("__real_" EXECUTE);
redis::Replies simulated_execute(redis::BlockingClient* client,
                                 redis::Request request) asm("__wrap_" EXECUTE);
const redis::ServerFacts* real_server_facts(redis::BlockingClient* client,
                                            redis::Origin origin) asm("__real_" FACTS);
const redis::ServerFacts* simulated_server_facts(redis::BlockingClient* client,
                                                 redis::Origin origin) asm("__wrap_" FACTS);
bool simulated_replicated(redis::BlockingClient* client, redis::Origin origin, redis::Replication replication) asm(
    "__wrap__ZN7seckill5redis14BlockingClient10replicatedENS0_6OriginENS0_11ReplicationE");
rabbitmq::QueueFacts simulated_facts(rabbitmq::Queues* queues, const rabbitmq::Route& route) asm(
    "__wrap__ZN7seckill8rabbitmq6Queues5factsERKNS0_5RouteE");
void simulated_renaming(Stores& stores, const Buyer& buyer, BuyerId alias) asm(
    "__wrap__ZN7seckill5carry16rename_in_parkedERNS_6StoresERKNS_5BuyerENS_7BuyerIdE");

namespace {

struct Session {
    Instant time;
    bool is_broken = false;
};

std::map<MYSQL*, Session> sessions;
MYSQL* last_used = nullptr;

int query_at_virtual_time(MYSQL* handle, std::string_view text) {
    last_used = handle;
    const auto now = wire.mysql_time();
    if (std::exchange(sessions[handle].time, now) == now) return real_query(handle, text.data(), text.size());
    const auto milliseconds = now.time_since_epoch().count();
    // The server reads the fraction as a double, and would round it down.
    const auto timed =
        fmt::format("SET timestamp = {}.{:03}1; {}", milliseconds / 1000, milliseconds % 1000, text);
    return real_query(handle, timed.data(), timed.size());
}

void discard_results(MYSQL* handle) {
    do {
        mysql_free_result(mysql_store_result(handle));
    } while (mysql_next_result(handle) == 0);
}

}  // namespace

int simulated_query(MYSQL* handle, const char* text, unsigned long size) {
    const std::string_view sql{text, size};
    // A failure while a session is set up would start a back-off in real time.
    if (sql.starts_with("SET ")) return real_query(handle, text, size);

    const auto fate = wire.before_call ? wire.before_call(Store::mysql) : Fate::answered;
    const bool is_broken = sessions[handle].is_broken;
    if (fate == Fate::answered && !is_broken) return query_at_virtual_time(handle, sql);

    if (fate == Fate::fails_after_effect && !is_broken && query_at_virtual_time(handle, sql) == 0)
        discard_results(handle);
    mysql_rollback(handle);  // As the server would, but before the next step.
    shutdown(static_cast<int>(mysql_get_socket(handle)), SHUT_RDWR);
    return real_query(handle, text, size);
}

void simulated_close(MYSQL* handle) {
    sessions.erase(handle);
    real_close(handle);
}

redis::Replies simulated_execute(redis::BlockingClient* client, redis::Request request) {
    const auto fate = wire.before_call ? wire.before_call(Store::redis) : Fate::answered;
    if (fate == Fate::answered) return real_execute(client, std::move(request));

    const auto commands = request.size();
    if (fate == Fate::fails_after_effect) real_execute(client, std::move(request));
    const auto fault = fate == Fate::fails_after_effect ? redis::Fault::unconfirmed : redis::Fault::not_sent;
    return {commands, redis::Reply{redis::Error{fault, "Redis did not answer"}}};
}

const redis::ServerFacts* simulated_server_facts(redis::BlockingClient* client, redis::Origin origin) {
    static redis::ServerFacts described;
    const auto* const real = real_server_facts(client, origin);
    if (real == nullptr) return nullptr;
    described = *real;
    wire.describe_redis(described);
    return &described;
}

bool simulated_replicated(redis::BlockingClient* client, redis::Origin origin,
                          redis::Replication replication) {
    if (replication.replicas == 0) return true;
    const auto history = real_server_facts(client, origin)->history;
    return (!wire.before_call || wire.before_call(Store::redis) == Fate::answered) && wire.replicate(history);
}

rabbitmq::QueueFacts simulated_facts(rabbitmq::Queues* /*queues*/, const rabbitmq::Route& /*route*/) {
    return {.messages = wire.queued_messages()};
}

/// Nothing is ever parked.
void simulated_renaming(Stores& /*stores*/, const Buyer& /*buyer*/, BuyerId /*alias*/) {}

bool Wire::a_transaction_is_open() {
    return std::ranges::any_of(sessions, [](const auto& session) {
        return (session.first->server_status & SERVER_STATUS_IN_TRANS) != 0;
    });
}

void Wire::break_connections() {
    for (auto& [handle, session] : sessions) session.is_broken = handle != last_used;
}

}  // namespace seckill::sim
