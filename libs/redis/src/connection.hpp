#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include <seckill/redis/server_facts.hpp>

#include "backoff.hpp"
#include "job.hpp"
#include "link.hpp"

namespace seckill::redis {

/// The pipeline to one server. It connects when it has work, pairs replies with jobs, and sends a script
/// that the server lacks. It keeps the facts about its server fresh, by asking between the jobs. Every job
/// that it is given comes back through one of the events.
class Connection {
public:
    struct Events {
        /// The server's answer. Never called from inside a call.
        std::function<void(Connection&, Job, Reply::Value)> on_reply;
        /// There will be no answer. Must not call back.
        std::function<void(Job, Error)> on_failed;
        /// The server was lost or could not be reached.
        std::function<void()> on_unreachable;
    };

    Connection(std::shared_ptr<Context> context, const Address& address, Events events);

    void submit(Job job);
    void flush() { link_.flush(); }

    /// Takes back the jobs that wait for the connection to be made.
    std::deque<Job> take_waiting() { return std::exchange(waiting_, {}); }
    /// Fails every job.
    void close(const std::string& cause);
    /// Disconnects once no reply is awaited, as the address may lead to another server by now.
    void reconnect_when_idle() { stale_ = true; }

    [[nodiscard]] const Address& address() const { return link_.address(); }
    /// None unless it is connected.
    [[nodiscard]] Origin origin() const { return origin_; }
    /// Nothing unless it is connected, and its client is curious.
    [[nodiscard]] std::optional<ServerFacts>& facts() { return facts_; }
    /// Whether it was lost, or the last attempt to connect failed.
    [[nodiscard]] bool unreachable() const { return !last_failure_.empty(); }
    /// The slot of the last ASK that pointed here.
    void note_importing(std::uint16_t slot) { importing_ = slot; }
    [[nodiscard]] std::uint16_t importing() const { return importing_; }
    /// Whether it was given a job or a reply since this was last asked.
    bool take_activity() { return std::exchange(active_, false); }

private:
    struct Sent {
        Job job;  ///< Without a call for an ASKING or an inquiry.
        std::uint64_t position = 0;
        bool is_inquiry = false;
    };

    void write(Job job);
    void write_waiting();
    void inquire_if_due();
    void learn(Reply::Value answer);
    [[nodiscard]] bool must_wait_for_facts(const Job& job) const;
    void opened();
    void answered(Reply::Value value);
    bool resend_script(Sent& sent);
    void lost(const std::string& cause);

    std::shared_ptr<Context> context_;
    Events events_;
    Link link_;
    Origin origin_ = Origin::none;
    Backoff backoff_;
    std::string last_failure_;
    std::uint16_t importing_ = 0;
    bool stale_ = false;
    bool active_ = true;

    std::optional<ServerFacts> facts_;
    /// When the answers to the last inquiry arrived.
    Clock::time_point learnt_at_;
    /// Of the inquiry that is in flight.
    std::size_t questions_ = 0;
    Replies answers_;

    std::deque<Job> waiting_;
    std::deque<Sent> in_flight_;
    /// Where each script's source was last written, while anything is in flight.
    std::unordered_map<const Script*, std::uint64_t> sources_;
};

}  // namespace seckill::redis
