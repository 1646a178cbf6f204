// A user's program, written for the headers of seckill 0.1.0. It uses all that they offer, on the Redis at
// the given URL. Never edit it to fit a later release: that release has broken this user's build.

#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <source_location>
#include <stop_token>
#include <string>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include <seckill/limiter/keyed_limiter.hpp>
#include <seckill/limiter/token_bucket.hpp>
#include <seckill/lock/async.hpp>
#include <seckill/lock/client.hpp>
#include <seckill/lock/hold.hpp>
#include <seckill/lock/lock.hpp>
#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>
#include <seckill/lock/status.hpp>
#include <seckill/redis/blocking.hpp>
#include <seckill/redis/client.hpp>
#include <seckill/redis/options.hpp>
#include <seckill/redis/replication.hpp>
#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>
#include <seckill/redis/subscriber.hpp>

namespace {

namespace asio = boost::asio;
namespace limiter = seckill::limiter;
namespace lock = seckill::lock;
namespace redis = seckill::redis;
using namespace std::chrono_literals;

void expect(bool holds, std::source_location where = std::source_location::current()) {
    if (holds) return;
    std::cerr << where.file_name() << ':' << where.line() << ": this no longer holds\n";
    std::_Exit(1);
}

void use_limiters() {
    const limiter::Clock::time_point now = limiter::Clock::now();
    expect(limiter::interval_of(10) == 100ms);
    limiter::TokenBucket bucket{10, now};
    expect(bucket.reserve(now, 0s) == now);
    expect(bucket.reserve(now, 1s, 2) > now);
    limiter::KeyedLimiter roomy{1};
    limiter::KeyedLimiter small{1, 16};
    expect(roomy.try_acquire(7, now) && small.try_acquire(7, now));
}

/// Designated initializers also hold the fields to their order.
redis::Options options_for(std::string_view url) {
    const redis::Address address = redis::parse_url(url).addresses.at(0);
    expect(address == redis::Address{.host = address.host, .port = address.port});
    expect(redis::parse_url("redis+cluster://a:1").topology == redis::Topology::cluster);
    expect(redis::parse_url("redis+sentinel://a:1/name/0").topology == redis::Topology::sentinel);
    return {.topology = redis::Topology::single,
            .addresses = {address},
            .master_name = "",
            .database = 0,
            .user = "",
            .password = "",
            .sentinel_user = "",
            .sentinel_password = "",
            .tls = false,
            .ca_file = "",
            .connect_timeout = 30s,
            .reply_timeout = 30s,
            .max_pending = 1000,
            .on_connection = [](const redis::Address&, bool, std::string_view) {}};
}

void use_blocking_redis(const redis::Options& options) {
    const redis::Script script{"return {KEYS[1], ARGV[1]}"};
    expect(script.source().starts_with("return") && script.digest().size() == 40);
    expect(redis::slot_of("{a}b") == redis::slot_of("a"));

    redis::Request request;
    expect(request.empty());
    request.add("RPUSH", "list", "a", 2, std::vector<std::string>{"c", "d"})
        .add("GET", "nothing")
        .add_keyless("ECHO", "hello")
        .call(script, {"key"}, 5)
        .call(script, std::vector<std::string>{"key"}, "five")
        .add("INCR", "list");
    expect(request.size() == 6 && request.routing_key(0) == "list" && request.script(3) == &script);
    expect(request.bytes(1).starts_with("*2\r\n"));

    redis::BlockingClient client{options};
    const redis::Replies replies = client.execute(request);
    const redis::Reply::Array& pair = replies[3].array();
    expect(replies[0].integer() == 4 && replies[1].is_nil() && replies[2].text() == "hello");
    expect(std::get<std::string>(pair[1].value()) == "5");
    expect(replies[5].failed() && replies[5].error().message.starts_with("WRONGTYPE"));
    try {
        replies[5].check();
        expect(false);
    } catch (const redis::Exception& error) {
        expect(error.fault() == redis::Fault::server);
    }
    const redis::Error unsent{.fault = redis::Fault::not_sent, .message = "down"};
    expect(redis::Reply{redis::Reply::Value{unsent}, redis::Origin::none}.failed() &&
           redis::Reply{}.is_nil());
    expect(redis::Exception{unsent}.fault() != redis::Fault::unconfirmed);
    expect(client.replicated(replies[0].origin(), redis::Replication{.replicas = 0, .timeout = 1s}));
    expect(client.masters() == options.addresses);

    redis::BlockingSubscriber subscriber{options, "silence"};
    const std::vector<std::string> messages = subscriber.receive(1ms);
    expect(messages.empty());
}

asio::awaitable<void> use_async_redis(asio::io_context& loop, redis::Client& client) {
    redis::Request request;
    request.add("INCR", "count");
    const redis::Replies replies = co_await client.execute(request);
    expect(replies[0].integer() == 1);
    expect(co_await client.replicated(replies[0].origin(), {}));
    client.confirm(replies[0].origin(), {}, [&loop](bool confirmed) {
        expect(confirmed);
        loop.stop();
    });
}

void rethrow(const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
}

void use_redis_on_a_loop(const redis::Options& options) {
    asio::io_context loop;
    redis::Client client{loop.get_executor(), options};
    const auto publish = [&](std::string_view channel) {
        redis::Request request;
        request.add_keyless("PUBLISH", channel, "hello");
        client.send(request, [](const redis::Replies& replies) { expect(replies[0].integer() == 1); });
    };
    const auto go_on = [&](std::string_view channel, std::string_view message) {
        expect(channel == "news" && message == "hello");
        asio::co_spawn(loop, use_async_redis(loop, client), rethrow);
    };
    redis::Subscriber subscriber{loop.get_executor(), options,
                                 redis::Subscriber::Handlers{.on_subscribed = publish, .on_message = go_on}};
    subscriber.subscribe("news");
    loop.run();
    subscriber.unsubscribe("news");
    subscriber.close();
    client.close();
}

void use_holds(lock::Client& client) {
    const lock::Mutex mutex{client, "holds", lock::MutexOptions{.lease = 60s, .fenced = true}};
    const std::stop_source cancel;
    lock::Hold hold;
    expect(hold.status() == lock::Status::not_held);
    hold = mutex.acquire(
        lock::Terms{.wait = lock::forever, .cancel = cancel.get_token(), .owner = lock::Owner{}});
    lock::Hold moved{std::move(hold)};
    expect(moved && moved.fence() > 0 && !moved.lost().stop_requested() && moved.reason().empty());
    expect(mutex.acquire({.wait = 0s, .owner = lock::Owner::this_thread()}).status() ==
           lock::Status::timed_out);
    expect(moved.release() == lock::Status::ok && mutex.acquire());

    using enum lock::Status;
    for (const auto status :
         {ok, timed_out, cancelled, not_held, lost, unavailable, not_replicated, wrong_type, refused,
          would_deadlock, closed, invalid_name, invalid_lease, invalid_argument}) {
        const lock::Error error{status, std::string{lock::to_string(status)}};
        const std::runtime_error& base = error;
        expect(error.status() == status && *base.what() != '\0');
    }
}

void use_as_a_standard_mutex(const lock::Lock& any) {
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    {
        const std::lock_guard guard{any};
        const std::int64_t fence = any.fence();
        expect(any.held() && !any.lost().stop_requested() && fence >= 0);
    }
    expect(any.try_lock_for(30s) && any.unlock() == lock::Status::ok);
    expect(any.try_lock_until(deadline) && any.unlock() == lock::Status::ok);
    expect(any.try_lock() && any.unlock() == lock::Status::ok);
}

void use_each_kind_of_lock(lock::Client& client) {
    const lock::Mutex mutex{client, "mutex"};
    const lock::SimpleLock simple{client, "simple", 60s};
    const lock::SharedMutex shared{client, "shared"};
    use_as_a_standard_mutex(mutex);
    use_as_a_standard_mutex(simple);
    use_as_a_standard_mutex(lock::SimpleLock{client, "simple", 60s, "prefix:"});
    use_as_a_standard_mutex(lock::SharedMutex{client, "leased", 60s});
    use_as_a_standard_mutex(shared.reader());
    use_as_a_standard_mutex(shared.writer());
    use_as_a_standard_mutex(lock::MultiLock{std::vector<lock::Lock>{mutex, simple}});
    use_as_a_standard_mutex(lock::QuorumLock{{client}, "quorum"});
    use_as_a_standard_mutex(lock::QuorumLock{{client}, "quorum", 60s});

    const std::shared_lock reading{shared};
    expect(shared.try_lock_shared() && shared.unlock_shared() == lock::Status::ok);
    expect(shared.try_lock_shared_for(30s) && shared.unlock_shared() == lock::Status::ok);
    expect(shared.try_lock_shared_until(std::chrono::system_clock::now() + 30s));
    expect(shared.unlock_shared() == lock::Status::ok);
}

void use_a_semaphore(lock::Client& client) {
    const lock::Semaphore semaphore{client, "semaphore"};
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    expect(semaphore.try_set_permits(12));
    semaphore.acquire();
    semaphore.acquire(2);
    expect(semaphore.try_acquire() && semaphore.try_acquire(2));
    expect(semaphore.try_acquire_for(30s) && semaphore.try_acquire_for(30s, 2));
    expect(semaphore.try_acquire_until(deadline) && semaphore.try_acquire_until(deadline, 2));
    expect(semaphore.available() == 0);
    expect(semaphore.release() == lock::Status::ok && semaphore.release(8) == lock::Status::ok);
    expect(semaphore.adopt().release() == lock::Status::ok &&
           semaphore.adopt(2).release() == lock::Status::ok);
    expect(semaphore.permits().acquire().release() == lock::Status::ok);
    const lock::Hold hold = semaphore.permits(5).acquire();
    expect(hold && semaphore.available() == 7);
}

asio::awaitable<int> answer() {
    co_return 42;
}

asio::awaitable<void> nothing() {
    co_return;
}

asio::awaitable<void> use_a_lock_in_a_coroutine(lock::Mutex mutex, bool& finished) {
    lock::Hold hold = co_await lock::async_acquire(mutex);
    expect(!co_await lock::async_acquire(mutex, {.wait = 0s}));
    expect(co_await lock::while_held(hold, answer()) == 42);
    co_await lock::while_held(hold, nothing());
    finished = co_await lock::async_release(std::move(hold)) == lock::Status::ok;
}

void use_locks(const redis::Options& options) {
    lock::Client plain{options};
    lock::Client tuned{options, lock::ClientOptions{.watchdog_lease = 60s,
                                                    .replication = {.replicas = 0},
                                                    .outage_limit = 30s,
                                                    .direct_connections = 2}};
    use_holds(plain);
    use_each_kind_of_lock(tuned);
    use_a_semaphore(plain);

    asio::io_context loop;
    bool finished = false;
    asio::co_spawn(loop, use_a_lock_in_a_coroutine(lock::Mutex{plain, "coroutine"}, finished), rethrow);
    loop.run();
    expect(finished);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const redis::Options options = options_for(argv[1]);
    use_limiters();
    use_blocking_redis(options);
    use_redis_on_a_loop(options);
    use_locks(options);
    std::cout << "limiter, redis and lock work as released\n";
}
