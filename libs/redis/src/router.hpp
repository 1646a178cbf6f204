#pragma once

#include <deque>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "connection.hpp"
#include "job.hpp"
#include "master_directory.hpp"
#include "timer.hpp"

namespace seckill::redis {

/// Takes each command to the master that serves it, and again when a server says that it did not run it.
///
/// A call that a server's reply completes is told at once, as the last thing done for that reply. Any other
/// is told from a posted handler, so no caller's code runs while connections are being changed.
class Router : public std::enable_shared_from_this<Router> {
public:
    explicit Router(std::shared_ptr<Context> context);

    void send(const std::shared_ptr<Call>& call);
    /// Sends the call's commands to the known masters, one each and in their order.
    void send_to_each_master(const std::shared_ptr<Call>& call);
    void close();

    /// Null if that connection is gone.
    Connection* find(Origin origin);
    /// Null if that connection is gone, or has none.
    const ServerFacts* facts(Origin origin);
    [[nodiscard]] const SlotMap& map() const { return directory_.map(); }

private:
    void route(Job job);
    void route_all(std::deque<Job> jobs);
    void flush();
    Connection& connection_to(const Address& address);
    Connection& connection_to_master(std::size_t index);
    Connection& connection_to_any_master();

    void answered(Connection& connection, Job job, Reply::Value value);
    void refused(Connection& connection, Job job, Refusal refusal, std::string error);
    void pause(Job job, std::string error);
    void fail(const Job& job, Error error);
    void complete_later(std::shared_ptr<Call> call);

    void search_ended();
    void drop_former_masters();

    std::shared_ptr<Context> context_;
    MasterDirectory directory_;
    std::list<Connection> connections_;
    std::vector<Connection*> by_master_;  ///< A cache, in the order of the map's masters.
    Clock::time_point swept_at_;
    std::size_t turn_ = 0;

    std::deque<Job> unrouted_;  ///< Until the masters are known.
    std::deque<Job> paused_;
    Timer resumer_;
};

}  // namespace seckill::redis
