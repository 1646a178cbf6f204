#include "connection.hpp"

#include <atomic>

#include "inquiry.hpp"
#include "refusal.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Older facts are asked for again. A command that names the history waits for that if they are twice as old.
constexpr std::chrono::milliseconds facts_are_fresh_for{450};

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
        inquire_if_due();
        if (must_wait_for_facts(job)) return waiting_.push_back(std::move(job));
        write(std::move(job));
    } else if (link_.is_closed() && !backoff_.allows(Clock::now())) {
        events_.on_failed(std::move(job), {Fault::not_sent, last_failure_});
    } else {
        if (link_.is_closed()) link_.open();
        waiting_.push_back(std::move(job));
    }
}

void Connection::write(Job job) {
    const Request& request = job.call->request;
    std::string_view bytes = request.bytes(job.index);
    std::string with_history;
    if (const auto offset = request.history_offset(job.index); offset != 0) {
        if (!facts_ || !facts_->refusal.empty()) {
            const std::string cause = facts_ ? facts_->refusal : "this client does not ask";
            return events_.on_failed(
                std::move(job),
                {Fault::not_sent, fault_at(address(), "its history is unknown, as " + cause)});
        }
        bytes = with_history.assign(bytes).replace(offset, facts_->history.size(), facts_->history);
    }

    if (in_flight_.empty()) link_.expect_reply(job.blocks_for);
    if (job.asking) in_flight_.push_back({.position = link_.append(encode("ASKING"))});
    std::uint64_t position = 0;
    if (job.with_source) {
        const Script* script = request.script(job.index);
        position = sources_[script] = link_.append(with_source(bytes, *script));
    } else {
        position = link_.append(bytes);
    }
    in_flight_.push_back({std::move(job), position});
}

void Connection::write_waiting() {
    for (auto& job : take_waiting()) write(std::move(job));
    flush();
}

void Connection::inquire_if_due() {
    if (context_->options.curiosity == Curiosity::none || questions_ > 0 ||
        (facts_ && Clock::now() - learnt_at_ < facts_are_fresh_for))
        return;
    const Request request = inquiry(context_->options);
    if (in_flight_.empty()) link_.expect_reply();
    for (; questions_ < request.size(); ++questions_)
        in_flight_.push_back({.position = link_.append(request.bytes(questions_)), .is_inquiry = true});
}

void Connection::learn(Reply::Value answer) {
    answers_.emplace_back(std::move(answer));
    if (answers_.size() < questions_) return;
    questions_ = 0;
    facts_ = read_inquiry(context_->options, std::exchange(answers_, {}),
                          facts_.value_or(ServerFacts{.address = address()}));
    learnt_at_ = Clock::now();
    write_waiting();
}

/// On an idle connection, the server may have been a replica and been promoted again meanwhile.
bool Connection::must_wait_for_facts(const Job& job) const {
    if (questions_ == 0) return false;
    return !facts_ || !waiting_.empty() ||
           (job.call->request.history_offset(job.index) != 0 &&
            Clock::now() - learnt_at_ > 2 * facts_are_fresh_for);
}

void Connection::opened() {
    origin_ = new_origin();
    backoff_.succeeded();
    last_failure_.clear();
    context_->report(address(), true, "connected");
    inquire_if_due();
    if (questions_ > 0) return flush();
    write_waiting();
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
    if (sent.is_inquiry) return learn(std::move(value));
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
    facts_.reset();
    questions_ = 0;
    answers_.clear();
    for (auto& [job, position, is_inquiry] : std::exchange(in_flight_, {})) {
        const Fault fault = link_.may_have_sent(position) ? Fault::unconfirmed : Fault::not_sent;
        if (job.call) events_.on_failed(std::move(job), {fault, cause});
    }
    for (auto& job : take_waiting()) events_.on_failed(std::move(job), {Fault::not_sent, cause});
}

}  // namespace seckill::redis
