#include "router.hpp"

#include <algorithm>

#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Nodes that disagree for a moment send a command in circles; after so many steps it pauses.
constexpr int most_redirections = 4;
constexpr int most_pauses = 6;
constexpr std::chrono::milliseconds pause_length{40};
/// How long a cluster node that serves no slot must be quiet before its connection is closed.
constexpr std::chrono::seconds sweep_period{1};

constexpr const char* client_closed = "the Redis client is closed";

}  // namespace

Router::Router(std::shared_ptr<Context> context)
    : context_{std::move(context)},
      directory_{context_, [this] { search_ended(); }},
      resumer_{context_->executor, [this] { route_all(std::exchange(paused_, {})); }} {}

void Router::send(const std::shared_ptr<Call>& call) {
    if (call->request.empty()) return complete_later(call);
    for (std::uint32_t i = 0; i < call->request.size(); ++i) route({.call = call, .index = i});
    flush();
}

void Router::send_to_each_master(const std::shared_ptr<Call>& call) {
    for (std::uint32_t i = 0; i < call->request.size(); ++i)
        connection_to_master(i).submit({.call = call, .index = i, .pinned = true});
    flush();
}

void Router::close() {
    if (std::exchange(context_->closed, true)) return;
    directory_.close();
    resumer_.stop();
    for (auto& connection : connections_) connection.close(client_closed);
    route_all(std::exchange(paused_, {}));
    route_all(std::exchange(unrouted_, {}));
    // The caller may be a reply's callback, with one of our connections below it on the stack.
    asio::post(context_->executor, [keep_alive = shared_from_this()] {});
}

Connection* Router::find(Origin origin) {
    const auto found = std::ranges::find(connections_, origin, &Connection::origin);
    return origin == Origin::none || found == connections_.end() ? nullptr : &*found;
}

const ServerFacts* Router::facts(Origin origin) {
    Connection* connection = find(origin);
    if (connection == nullptr) return nullptr;
    auto& facts = connection->facts();
    if (!facts) return nullptr;
    if (context_->options.topology == Topology::sentinel) {
        facts->replicas_listed = map().count_of_sentinels().listed;
        facts->replicas_alive = map().count_of_sentinels().alive;
    }
    return &*facts;
}

void Router::route(Job job) {
    if (context_->closed) return fail(job, {Fault::not_sent, client_closed});
    if (job.pinned) return fail(job, {Fault::not_sent, "the server is no longer a master"});
    switch (directory_.start_and_check()) {
        case MasterDirectory::State::failed:
            return fail(job, {Fault::not_sent, directory_.failure()});
        case MasterDirectory::State::searching:
            if (unrouted_.size() >= context_->options.max_pending) {
                return fail(job,
                            {Fault::not_sent, "too many commands wait for the Redis masters to be found"});
            }
            return unrouted_.push_back(std::move(job));
        case MasterDirectory::State::ready:
            break;
    }
    job.asking = false;
    const auto key = job.call->request.routing_key(job.index);
    auto& connection =
        key.data() == nullptr ? connection_to_any_master() : connection_to_master(map().master_of(key));
    connection.submit(std::move(job));
}

void Router::route_all(std::deque<Job> jobs) {
    for (auto& job : jobs) route(std::move(job));
    flush();
}

void Router::flush() {
    for (auto& connection : connections_) connection.flush();
}

Connection& Router::connection_to(const Address& address) {
    const auto found = std::ranges::find(connections_, address, &Connection::address);
    if (found != connections_.end()) return *found;
    return connections_.emplace_back(
        context_, address,
        Connection::Events{
            .on_reply = [this](Connection& from, Job job,
                               Reply::Value value) { answered(from, std::move(job), std::move(value)); },
            .on_failed = [this](const Job& job, Error error) { fail(job, std::move(error)); },
            .on_unreachable = [this] { directory_.refresh_soon(); },
        });
}

Connection& Router::connection_to_master(std::size_t index) {
    if (index >= by_master_.size()) by_master_.resize(index + 1);
    if (by_master_[index] == nullptr) by_master_[index] = &connection_to(map().masters()[index]);
    return *by_master_[index];
}

/// One that is connected, or else the next in turn, so that a dead master is not tried for ever.
Connection& Router::connection_to_any_master() {
    const auto count = map().masters().size();
    for (std::size_t i = 0; i < count; ++i) {
        if (auto& connection = connection_to_master(i); connection.origin() != Origin::none)
            return connection;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (auto& connection = connection_to_master(i); !connection.unreachable()) return connection;
    }
    return connection_to_master(++turn_ % count);
}

void Router::answered(Connection& connection, Job job, Reply::Value value) {
    if (auto* error = std::get_if<Error>(&value); error != nullptr && !job.pinned) {
        if (const auto refusal = refusal_of(error->message); refusal != Refusal::none) {
            return refused(connection, std::move(job), refusal, std::move(error->message));
        }
    }
    Call& call = *job.call;
    call.replies[job.index] = Reply{std::move(value), connection.origin()};
    if (--call.missing == 0) call.complete();
}

void Router::refused(Connection& connection, Job job, Refusal refusal, std::string error) {
    const Topology topology = context_->options.topology;
    job.with_source = false;
    switch (refusal) {
        case Refusal::moved:
        case Refusal::ask: {
            if (topology != Topology::cluster) {
                return fail(job, {Fault::not_sent, error + " (this is a cluster: use redis+cluster://)"});
            }
            const auto redirect = read_redirect(error, connection.address());
            if (!redirect || ++job.redirections > most_redirections)
                return pause(std::move(job), std::move(error));
            auto& target = connection_to(redirect->address);
            job.asking = refusal == Refusal::ask;
            if (job.asking) {
                target.note_importing(redirect->slot);
            } else {
                directory_.learn(*redirect);
            }
            target.submit(std::move(job));
            return target.flush();
        }
        case Refusal::not_master:
            if (topology == Topology::single && job.pauses == 0) connection.reconnect_when_idle();
            [[fallthrough]];
        case Refusal::cluster_down:
            directory_.refresh_soon();
            [[fallthrough]];
        case Refusal::try_again:
            return pause(std::move(job), std::move(error));
        case Refusal::none:
        case Refusal::no_script:
        case Refusal::busy:
            return fail(job, {Fault::not_sent, std::move(error)});
    }
}

void Router::pause(Job job, std::string error) {
    if (++job.pauses > most_pauses || paused_.size() >= context_->options.max_pending) {
        return fail(job, {Fault::not_sent, std::move(error)});
    }
    job.redirections = 0;
    paused_.push_back(std::move(job));
    resumer_.start(pause_length);
}

void Router::fail(const Job& job, Error error) {
    job.call->replies[job.index] = Reply{std::move(error)};
    if (--job.call->missing == 0) complete_later(job.call);
}

void Router::complete_later(std::shared_ptr<Call> call) {
    asio::post(context_->executor, [call = std::move(call)] { call->complete(); });
}

void Router::search_ended() {
    by_master_.clear();
    drop_former_masters();
    route_all(std::exchange(unrouted_, {}));
}

// What a replaced master still confirms is lost, so under Sentinel it is left at once. A cluster node
// without slots may be giving up its last or taking on its first, so it is left once it is quiet.
void Router::drop_former_masters() {
    const bool cluster = context_->options.topology == Topology::cluster;
    const bool sweep = Clock::now() - swept_at_ >= sweep_period;
    if (sweep) swept_at_ = Clock::now();

    connections_.remove_if([&](Connection& connection) {
        const bool quiet = sweep && !connection.take_activity();
        if (map().has_master(connection.address())) return false;
        std::ranges::move(connection.take_waiting(), std::back_inserter(unrouted_));
        if (cluster && !quiet) return false;

        const std::string cause = fault_at(connection.address(), "it is no longer a master");
        if (connection.origin() != Origin::none) context_->report(connection.address(), false, cause);
        connection.close(cause);
        return true;
    });
}

}  // namespace seckill::redis
