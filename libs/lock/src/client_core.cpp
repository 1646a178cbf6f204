#include "client_core.hpp"

#include <boost/asio/detail/signal_blocker.hpp>
#include <boost/asio/post.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace seckill::lock::detail {
namespace {

constexpr Millis time_to_finish{250};
constexpr std::size_t most_retrying_tasks = 10'000;
constexpr std::size_t most_spare_ids = 1024;

thread_local bool is_client_thread = false;

ClientOptions checked(const ClientOptions& options) {
    checked_lease(options.watchdog_lease);
    if (options.replication.replicas < 0 && options.replication.replicas != redis::auto_replicas) {
        throw Error{Status::invalid_argument, "the number of replicas must not be negative"};
    }
    if (options.replication.timeout.count() <= 0) {
        throw Error{Status::invalid_argument, "the time to wait for replicas must be positive"};
    }
    return options;
}

redis::Options with_curiosity(redis::Options options, redis::Curiosity curiosity) {
    options.curiosity = curiosity;
    return options;
}

/// What keeps a client from knowing the replicas that could be promoted, and the remedy. Empty if nothing
/// does.
std::string why_replicas_are_unknown(const redis::ServerFacts& facts, redis::Topology topology) {
    // A server that was busy with a script will tell when it is asked again.
    if (facts.refusal.find("BUSY ") != std::string::npos) return {};
    if (!facts.refusal.empty()) return facts.refusal + "; allow INFO";
    if (topology == redis::Topology::single || facts.replicas_alive) return {};
    return topology == redis::Topology::cluster
               ? "it refuses CLUSTER NODES; allow that"
               : "its sentinels do not tell; allow SENTINEL MASTER and SENTINEL REPLICAS";
}

bool awaits_replicas(const Answer& answer) {
    return !answer.replicated && answer.why_replicas_are_unknown.empty();
}

}  // namespace

ClientCore::ClientCore(redis::Options redis, const ClientOptions& options)
    : redis_{with_curiosity(std::move(redis), redis::Curiosity::replication)},
      options_{checked(options)},
      id_{boost::uuids::to_string(boost::uuids::random_generator{}())},
      shared_{context_.get_executor(), redis_},
      watchdog_{context_.get_executor(), redis_, options_},
      listener_{context_.get_executor(), with_curiosity(redis_, redis::Curiosity::none)} {
    const asio::detail::signal_blocker inherited;  // The program's signals are not this thread's business.
    thread_ = std::thread{[this] {
        is_client_thread = true;
        context_.run();
    }};
}

void ClientCore::close() {
    closing_.request_stop();
    {
        std::unique_lock guard{mutex_};
        tasks_changed_.wait_for(guard, time_to_finish, [this] { return tasks_ == 0 && unfinished_ == 0; });
        accepting_ = false;
        idle_.clear();
    }
    closed_.request_stop();
    asio::post(context_, [this] {
        watchdog_.close();
        listener_.close();
        shared_.close();
    });
    work_.reset();
    thread_.join();
}

asio::awaitable<Answer> ClientCore::exchange(Mode mode, redis::Request request, Durability durability) {
    if (auto connection = mode == Mode::blocking ? borrow_connection() : nullptr) {
        redis::Reply reply = std::move(connection->execute(std::move(request)).front());
        const redis::ServerFacts* facts = connection->facts(reply.origin());
        Answer answer = read_answer(std::move(reply), facts, durability);
        if (awaits_replicas(answer)) {
            answer.replicated = connection->replicated(answer.reply.origin(), options_.replication);
        }
        return_connection(std::move(connection), answer.reply);
        co_return answer;
    }
    const auto mailbox = std::make_shared<Mailbox<Answer>>();
    if (const std::lock_guard guard{mutex_}; accepting_) {
        asio::post(context_,
                   std::bind_front(&ClientCore::send_shared, this, std::move(request), durability, mailbox));
    } else {
        co_return Answer{redis::Reply{redis::Error{.message = "the client was destroyed"}}};
    }
    co_return co_await mailbox->take(mode);
}

std::unique_ptr<redis::BlockingClient> ClientCore::borrow_connection() {
    std::unique_lock guard{mutex_};
    if (!accepting_ || borrowed_ == options_.direct_connections) return nullptr;
    ++borrowed_;
    if (!idle_.empty()) {
        auto connection = std::move(idle_.back());
        idle_.pop_back();
        return connection;
    }
    guard.unlock();
    try {
        return std::make_unique<redis::BlockingClient>(redis_);
    } catch (const std::exception&) {
        guard.lock();
        --borrowed_;
        return nullptr;  // Out of file descriptors, most likely. The shared connection may still work.
    }
}

void ClientCore::return_connection(std::unique_ptr<redis::BlockingClient> connection,
                                   const redis::Reply& last_reply) {
    const std::lock_guard guard{mutex_};
    --borrowed_;
    // What broke this connection has most likely broken the idle ones, and each would fail a call to say so.
    if (last_reply.failed() && last_reply.error().fault != redis::Fault::server) idle_.clear();
    if (accepting_) idle_.push_back(std::move(connection));
}

void ClientCore::send_shared(redis::Request request, Durability durability,
                             const std::shared_ptr<Mailbox<Answer>>& mailbox) {
    shared_.send(std::move(request), [this, durability, mailbox](redis::Replies replies) {
        const redis::Origin origin = replies.front().origin();
        Answer answer = read_answer(std::move(replies.front()), shared_.facts(origin), durability);
        if (!awaits_replicas(answer)) return mailbox->put(std::move(answer));
        shared_.confirm(origin, options_.replication, [mailbox, answer](bool replicated) mutable {
            answer.replicated = replicated;
            mailbox->put(std::move(answer));
        });
    });
}

Answer ClientCore::read_answer(redis::Reply reply, const redis::ServerFacts* facts, Durability durability) {
    Answer answer{.reply = std::move(reply), .history = history_in(facts)};
    watchdog_.note_history(answer.history);
    if (durability == Durability::none || !std::holds_alternative<std::int64_t>(answer.reply.value())) {
        return answer;
    }
    answer.replicated = options_.replication.replicas == 0;
    if (counts_replicas_itself() && facts != nullptr) {
        answer.why_replicas_are_unknown = why_replicas_are_unknown(*facts, redis_.topology);
        answer.replicated = facts->refusal.empty() && answer.why_replicas_are_unknown.empty() &&
                            facts->promotable_replicas() == 0;
    }
    return answer;
}

void ClientCore::discard(const std::string& key) {
    spawn([](ClientCore& server, redis::Request request) -> asio::awaitable<void> {
        co_await server.exchange(Mode::async, std::move(request), Durability::none);
    }(*this, redis::Request{}.add("DEL", key)));
}

std::string ClientCore::recycled_claim_id() {
    const std::lock_guard guard{mutex_};
    if (spare_ids_.empty()) return new_claim_id();
    std::string id = std::move(spare_ids_.back());
    spare_ids_.pop_back();
    return id;
}

void ClientCore::recycle(std::string claim_id) {
    const std::lock_guard guard{mutex_};
    if (spare_ids_.size() < most_spare_ids) spare_ids_.push_back(std::move(claim_id));
}

ClientCore::UnfinishedWork::UnfinishedWork(ClientCore& client) : client_{client} {
    const std::lock_guard guard{client_.mutex_};
    ++client_.unfinished_;
}

ClientCore::UnfinishedWork::~UnfinishedWork() {
    const std::lock_guard guard{client_.mutex_};
    if (--client_.unfinished_ == 0) client_.tasks_changed_.notify_all();
}

bool ClientCore::spawn(asio::awaitable<void> task) {
    const std::lock_guard guard{mutex_};
    if (!accepting_) return false;
    ++tasks_;
    // Posted, because `co_spawn` may start the task at once, under the mutex.
    asio::post(context_, [this, task = std::move(task)]() mutable {
        asio::co_spawn(context_, std::move(task), [this](const std::exception_ptr& bug) {
            if (bug) std::rethrow_exception(bug);
            const std::lock_guard counting{mutex_};
            if (--tasks_ == 0) tasks_changed_.notify_all();
        });
    });
    return true;
}

bool ClientCore::overloaded() const {
    const std::lock_guard guard{mutex_};
    return tasks_ > most_retrying_tasks;
}

bool ClientCore::on_a_client_thread() {
    return is_client_thread;
}

}  // namespace seckill::lock::detail

seckill::lock::Client::Client(redis::Options redis, ClientOptions options)
    : core_{std::make_shared<detail::ClientCore>(std::move(redis), options)} {}

seckill::lock::Client::~Client() {
    core_->close();
}
