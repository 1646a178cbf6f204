#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include <boost/asio/executor_work_guard.hpp>

#include <seckill/lock/client.hpp>
#include <seckill/redis/blocking.hpp>
#include <seckill/redis/client.hpp>

#include "listener.hpp"
#include "waker.hpp"
#include "watchdog.hpp"

namespace seckill::lock::detail {

enum class Durability : std::uint8_t {
    none,
    /// An integer reply reports a write, which the required replicas must then confirm.
    replicated,
};

struct Answer {
    redis::Reply reply;
    bool replicated = true;
    /// That of the server which answered. Empty if it did not tell.
    std::string history{};
    /// Set if `auto_replicas` had nothing to go by, in which case the write does not count as replicated.
    std::string why_replicas_are_unknown{};
};

/// The connections and the thread of a `Client`. Any thread may use it, also after `close`.
class ClientCore {
public:
    ClientCore(redis::Options redis, const ClientOptions& options);
    void close();

    [[nodiscard]] const ClientOptions& options() const { return options_; }
    [[nodiscard]] const redis::Options& redis_options() const { return redis_; }
    [[nodiscard]] bool is_cluster() const { return redis_.topology == redis::Topology::cluster; }
    [[nodiscard]] bool counts_replicas_itself() const {
        return options_.replication.replicas == redis::auto_replicas;
    }
    /// A random UUID.
    [[nodiscard]] const std::string& id() const { return id_; }
    /// An id of Redisson's shape, `UUID:number`, that was never used before.
    std::string new_claim_id() { return id_ + ':' + std::to_string(++claims_); }

    /// `closing` is stopped when acquisitions must end, and `closed` when background tasks must.
    [[nodiscard]] std::stop_token closing() const { return closing_.get_token(); }
    [[nodiscard]] std::stop_token closed() const { return closed_.get_token(); }

    Watchdog& watchdog() { return watchdog_; }
    Listener& listener() { return listener_; }

    /// Sends one command once.
    asio::awaitable<Answer> exchange(Mode mode, redis::Request request, Durability durability);
    /// Deletes a key in the background, if that works at the first try.
    void discard(const std::string& key);

    /// As `new_claim_id`, or one that `recycle` was given. A fair lock's channel is named after the claim, so
    /// a recent id is likely to be subscribed to still.
    std::string recycled_claim_id();
    /// Only for an id whose every request was answered, and of which nothing is left in Redis.
    void recycle(std::string claim_id);

    /// While it lives, `close` waits for it as for a task.
    class UnfinishedWork {
    public:
        explicit UnfinishedWork(ClientCore& client);
        UnfinishedWork(const UnfinishedWork&) = delete;
        ~UnfinishedWork();

    private:
        ClientCore& client_;
    };

    /// Runs a task on the client's thread; `close` sees it to its end. False if it is too late.
    bool spawn(asio::awaitable<void> task);
    /// So many tasks are running that they should not retry.
    [[nodiscard]] bool overloaded() const;

    /// Whether this is the thread of any client, which must not wait for one.
    static bool on_a_client_thread();

private:
    std::unique_ptr<redis::BlockingClient> borrow_connection();
    void return_connection(std::unique_ptr<redis::BlockingClient> connection, const redis::Reply& last_reply);
    void send_shared(redis::Request request, Durability durability,
                     const std::shared_ptr<Mailbox<Answer>>& mailbox);
    /// The answer is `replicated` already unless there are replicas to wait for, or they are unknown.
    Answer read_answer(redis::Reply reply, const redis::ServerFacts* facts, Durability durability);

    const redis::Options redis_;
    const ClientOptions options_;
    const std::string id_;
    std::atomic<std::uint64_t> claims_ = 0;
    std::stop_source closing_;
    std::stop_source closed_;

    mutable std::mutex mutex_;
    bool accepting_ = true;
    std::size_t tasks_ = 0;
    std::size_t unfinished_ = 0;
    std::vector<std::string> spare_ids_;
    std::condition_variable tasks_changed_;
    std::vector<std::unique_ptr<redis::BlockingClient>> idle_;
    std::size_t borrowed_ = 0;

    asio::io_context context_{1};
    asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
    redis::Client shared_;
    Watchdog watchdog_;
    Listener listener_;
    std::thread thread_;
};

}  // namespace seckill::lock::detail
