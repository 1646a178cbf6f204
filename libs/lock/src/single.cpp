#include "single.hpp"

#include "access.hpp"

namespace seckill::lock::detail {
namespace {

std::string identity_of(const Server& server, std::string_view name, Kind kind, std::int32_t permits = 0) {
    return (server.id() + std::to_string(static_cast<int>(kind)) + std::to_string(permits) + ':')
        .append(name);
}

bool left_undone(Status status) {
    return status == Status::unavailable || status == Status::refused;
}

}  // namespace

class Single::Granted final : public Grant {
public:
    Granted(std::shared_ptr<const Single> single, Claim claim, std::int64_t fence, Time sent_at)
        : Grant{fence}, single_{std::move(single)}, claim_{std::move(claim)} {
        const Format& format = single_->format_;
        if (format.options().kind == Kind::permits) return;
        tenure_ = std::make_shared<Watchdog::Tenure>(
            Lease{format.options().lease}.valid_until(sent_at),
            format.options().renewed ? std::optional{format.renewal(claim_)} : std::nullopt, loss());
        single_->server_->watchdog().watch(tenure_, sent_at);
    }

    [[nodiscard]] std::string claim_id() const override { return claim_.id; }

    void give_back_later(const Released& done) override {
        stop_renewing();
        single_->end_later(claim_, Ending::give, done);
    }

    asio::awaitable<Status> give_back(Mode mode) override {
        if (mode == Mode::async) co_return co_await Grant::give_back(mode);
        stop_renewing();
        const Status status = co_await single_->end(mode, claim_, Ending::give);
        if (left_undone(status)) single_->end_later(claim_, Ending::give, [](Status) {});
        co_return status;
    }

private:
    [[nodiscard]] bool within_lease() const override {
        return !tenure_ || Clock::now() < tenure_->valid_until();
    }

    void stop_renewing() {
        if (tenure_) single_->server_->watchdog().forget(*tenure_);
    }

    std::shared_ptr<const Single> single_;
    Claim claim_;
    std::shared_ptr<Watchdog::Tenure> tenure_;
};

Single::Ticket::Ticket(const Single& single, std::string writer)
    : single_{single}, claim_{.writer = std::move(writer)} {}

Claim Single::Ticket::redeem() {
    return {.id = std::exchange(claim_.id, {}), .doubted = std::exchange(claim_.doubted, false)};
}

void Single::Ticket::drop() {
    if (claim_.doubted) single_.end_later(redeem(), Ending::undo, [](Status) {});
}

Single::Single(std::shared_ptr<Server> server, std::string_view name, const Format::Options& options)
    : Target{identity_of(*server, name, options.kind, options.permits), options.kind != Kind::permits},
      server_{std::move(server)},
      format_{name, options, server_->is_cluster()} {}

asio::awaitable<Hold> Single::obtain(const Attempt& attempt) const {
    const auto own_claim = [&](Kind kind) {
        return attempt.owner->claim_id(identity_of(*server_, format_.name(), kind));
    };
    const Kind kind = format_.options().kind;
    if (kind == Kind::writer && !own_claim(Kind::reader).empty()) {
        co_return refuse(Status::would_deadlock, "its owner holds the read side, which cannot be upgraded");
    }

    Ticket ticket{*this, kind == Kind::reader ? own_claim(Kind::writer) : std::string{}};
    Outage outage;
    std::shared_ptr<Bell> bell;
    std::optional<Listener::Waiter> waiter;
    while (!attempt.cancel.stop_requested()) {
        const Time asked_at = Clock::now();
        Verdict verdict = co_await ask(attempt.mode, ticket);
        const Time now = Clock::now();

        Time wake_at = verdict.free_at;
        Time give_up_at = attempt.deadline;
        if (verdict.is_outage()) {
            wake_at = outage.failed(now);
            // Even a single try deserves a second connection, if the first failed without costing it time.
            if (outage.failures() == 1 && now - asked_at < server_->redis_options().reply_timeout / 2)
                continue;
            give_up_at = std::min(give_up_at, outage.ends_at(server_->options().outage_limit));
        } else if (verdict.hold || verdict.hold.status() != Status::timed_out) {
            co_return std::move(verdict.hold);
        } else {
            outage = {};
        }
        if (now >= give_up_at) co_return std::move(verdict.hold);

        if (!bell) bell = std::make_shared<Bell>();
        if (!waiter && !verdict.is_outage()) {
            waiter.emplace(server_->listener(), format_.channel(), format_.exclusive(), bell);
        }
        const RingOnStop on_cancel{attempt.cancel, *bell};
        const RingOnStop on_close{server_->closing(), *bell};
        co_await bell->wait(attempt.mode, std::min(wake_at, give_up_at));
    }
    co_return cancelled();
}

asio::awaitable<Verdict> Single::ask(Mode mode, Ticket& ticket) const {
    if (server_->closing().stop_requested()) {
        co_return Verdict{refuse(Status::closed, "its client was destroyed")};
    }
    Claim& claim = ticket.claim_;
    if (claim.id.empty()) claim.id = server_->new_claim_id();
    auto request = format_.take(claim);

    const bool was_doubted = std::exchange(claim.doubted, true);
    const Time sent_at = Clock::now();
    const Answer answer = co_await server_->exchange(mode, std::move(request), Durability::replicated);
    const redis::Reply& reply = answer.reply;
    claim.doubted = was_doubted || (reply.failed() && reply.error().fault == redis::Fault::unconfirmed);
    if (reply.failed()) co_return Verdict{failure(reply.error())};

    if (const auto* busy = std::get_if<redis::Reply::Array>(&reply.value())) {
        ticket.drop();  // An earlier send may still arrive, and win while nobody is looking.
        const Millis left{busy->at(0).integer()};
        co_return Verdict{refuse(Status::timed_out, "it is held by another"),
                          left.count() < 0 ? never : after(Clock::now(), left + Millis{1})};
    }
    co_return Verdict{co_await accept(mode, ticket.redeem(), sent_at, answer)};
}

asio::awaitable<Hold> Single::accept(Mode mode, Claim claim, Time sent_at, const Answer& answer) const {
    if (format_.options().kind == Kind::permits && !claim.doubted) {
        server_->discard(format_.take_receipt(claim));
    }
    Hold hold = granted(
        std::make_shared<Granted>(shared_from_this(), std::move(claim), answer.reply.integer(), sent_at));
    if (answer.replicated && hold.status() == Status::ok) co_return hold;

    co_await release(std::move(hold), mode);
    if (answer.replicated) co_return refuse(Status::lost, "its lease ran out before the grant arrived");
    co_return refuse(Status::not_replicated, "fewer than " +
                                                 std::to_string(server_->options().replication.replicas) +
                                                 " replicas confirmed the grant, so it was undone");
}

Hold Single::adopt() const {
    return granted(std::make_shared<Granted>(shared_from_this(), Claim{server_->new_claim_id()}, 0, Time{}));
}

Hold Single::failure(const redis::Error& error) const {
    const Status status = status_of(error);
    if (status == Status::wrong_type) {
        return refuse(status, "its key holds another type of value (" + error.message + ')');
    }
    return refuse(status,
                  (status == Status::refused ? "Redis refused: " : "Redis is unavailable: ") + error.message);
}

Hold Single::refuse(Status status, std::string_view why) const {
    return refusal(status, ("lock '" + format_.name() + "': ").append(why));
}

asio::awaitable<Status> Single::end(Mode mode, Claim& claim, Ending ending) const {
    // A lock whose release is lost in a failover expires. Permits do not.
    const bool gives_permits = format_.options().kind == Kind::permits && ending == Ending::give;
    for (int sends = 0; sends < 2; ++sends) {
        const Answer answer = co_await server_->exchange(
            mode, ending == Ending::give ? format_.give(claim) : format_.undo(claim),
            gives_permits ? Durability::replicated : Durability::none);
        const redis::Reply& reply = answer.reply;
        if (!reply.failed()) {
            if (gives_permits && !claim.may_have_ended) server_->discard(format_.give_receipt(claim));
            if (!answer.replicated) co_return Status::not_replicated;
            co_return reply.integer() == 1 || claim.may_have_ended ? Status::ok : Status::lost;
        }
        if (const Status status = status_of(reply.error()); status != Status::unavailable) co_return status;
        if (reply.error().fault == redis::Fault::unconfirmed) claim.may_have_ended = true;
    }
    co_return server_->closed().stop_requested() ? Status::closed : Status::unavailable;
}

void Single::end_later(Claim claim, Ending ending, const Released& done) const {
    if (!server_->spawn(keep_ending(shared_from_this(), std::move(claim), ending, done)))
        done(Status::closed);
}

asio::awaitable<void> Single::keep_ending(std::shared_ptr<const Single> self, Claim claim, Ending ending,
                                          Released done) {
    const Format::Options& options = self->format_.options();
    const Time until = Clock::now() + (options.kind == Kind::permits ? receipt_life / 2 : options.lease);
    Status status = co_await self->end(Mode::async, claim, ending);
    done(status);

    Outage outage;
    Bell bell;
    const RingOnStop on_close{self->server_->closed(), bell};
    while (left_undone(status) && Clock::now() < until && !self->server_->overloaded()) {
        co_await bell.wait(Mode::async, outage.failed(Clock::now()));
        status = co_await self->end(Mode::async, claim, ending);
    }
}

std::shared_ptr<const Single> leased(const Client& client, std::string_view name, Format::Options options,
                                     std::optional<Millis> lease) {
    const auto& server = Access::server(client);
    options.lease = checked_lease(lease.value_or(server->options().watchdog_lease));
    options.renewed = !lease;
    return std::make_shared<Single>(server, name, options);
}

}  // namespace seckill::lock::detail
