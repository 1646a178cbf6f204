#include "connection.hpp"

#include <atomic>

#include "refusal.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Unique among all clients, so that no client confirms replication for another's connection.
Origin new_origin() {
    static std::atomic<std::uint64_t> count{0};
    return static_cast<Origin>(count.fetch_add(1, std::memory_order_relaxed) + 1);
}

}  // namespace

Connection::Connection(std::shared_ptr<Context> context, const Address& address, Events events)
    : context_{std::move(context)},
      events_{std::move(events)},
      link_{context_,
            address,
            Peer::server,
            {
                .on_open = [this] { opened(); },
                .on_reply = [this](Reply::Value value) { answered(std::move(value)); },
                .on_closed = [this](const std::string& cause) { lost(cause); },
            }} {}

void Connection::submit(Job job) {
    active_ = true;
    if (waiting_.size() + in_flight_.size() >= context_->options.max_pending) {
        const std::string limit = std::to_string(context_->options.max_pending);
        events_.on_failed(
            std::move(job),
            {Fault::not_sent, fault_at(address(), "more than " + limit + " commands are pending")});
    } else if (link_.is_open()) {
        write(std::move(job));
    } else if (link_.is_closed() && !backoff_.allows(Clock::now())) {
        events_.on_failed(std::move(job), {Fault::not_sent, last_failure_});
    } else {
        if (link_.is_closed()) link_.open();
        waiting_.push_back(std::move(job));
    }
}

void Connection::write(Job job) {
    if (in_flight_.empty()) link_.expect_reply(job.blocks_for);
    if (job.asking) in_flight_.push_back({.position = link_.append(encode("ASKING"))});

    const Request& request = job.call->request;
    std::uint64_t position = 0;
    if (job.with_source) {
        const Script* script = request.script(job.index);
        position = sources_[script] = link_.append(with_source(request.bytes(job.index), *script));
    } else {
        position = link_.append(request.bytes(job.index));
    }
    in_flight_.push_back({std::move(job), position});
}

void Connection::opened() {
    origin_ = new_origin();
    backoff_.succeeded();
    last_failure_.clear();
    context_->report(address(), true, "connected");
    for (auto& job : take_waiting()) write(std::move(job));
    flush();
}

void Connection::answered(Reply::Value value) {
    if (in_flight_.empty()) return lost(fault_at(address(), "a reply came unasked"));
    active_ = true;
    Sent sent = std::move(in_flight_.front());
    in_flight_.pop_front();

    // Each reply's time runs from the one before, so what stands behind a WAIT is not blamed for it.
    if (in_flight_.empty()) {
        link_.expect_nothing();
    } else {
        link_.expect_reply(in_flight_.front().job.blocks_for);
    }
    if (!sent.job.call) return;

    const auto* error = std::get_if<Error>(&value);
    if (error != nullptr && refusal_of(error->message) == Refusal::no_script && resend_script(sent)) return;
    if (in_flight_.empty() && !sources_.empty()) sources_.clear();

    events_.on_reply(*this, std::move(sent.job), std::move(value));
    if (stale_ && in_flight_.empty() && link_.is_open()) {
        const std::string cause = fault_at(address(), "it is not a master");
        context_->report(address(), false, cause);
        close(cause);
    }
}

// When many calls of a pipeline get NOSCRIPT, the first is sent again with the script's source and the others
// follow it by digest. One that keeps getting NOSCRIPT is sent with the source too.
bool Connection::resend_script(Sent& sent) {
    Job& job = sent.job;
    const Script* script = job.call->request.script(job.index);
    if (script == nullptr || job.with_source) return false;

    const auto source = sources_.find(script);
    const bool source_follows = source != sources_.end() && source->second > sent.position;
    job.with_source = !source_follows || ++job.script_misses > 2;
    write(std::move(job));
    flush();
    return true;
}

void Connection::lost(const std::string& cause) {
    // The next job reconnects at once after a loss; only a failed attempt to connect is followed by a pause.
    if (origin_ == Origin::none) backoff_.failed(Clock::now());
    last_failure_ = cause;
    context_->report(address(), false, cause);
    close(cause);
    events_.on_unreachable();
}

void Connection::close(const std::string& cause) {
    link_.close();
    origin_ = Origin::none;
    stale_ = false;
    sources_.clear();
    for (auto& [job, position] : std::exchange(in_flight_, {})) {
        const Fault fault = link_.may_have_sent(position) ? Fault::unconfirmed : Fault::not_sent;
        if (job.call) events_.on_failed(std::move(job), {fault, cause});
    }
    for (auto& job : take_waiting()) events_.on_failed(std::move(job), {Fault::not_sent, cause});
}

}  // namespace seckill::redis
