#include "gateway/admissions.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "metrics/log.hpp"
#include "metrics/metrics.hpp"

namespace seckill::gateway {
namespace {

namespace asio = boost::asio;

/// Both tell a buyer that an order exists, which a failover must not take back.
bool names_an_order(const domain::Verdict& verdict) {
    return verdict.outcome == domain::Outcome::won || verdict.outcome == domain::Outcome::duplicate;
}

}  // namespace

Admissions::Admissions(asio::io_context& loop, const Options& options, Handlers handlers)
    : redis_{loop.get_executor(), options.redis.redis},
      keys_{options.redis.redis.topology},
      limits_{options.admit},
      replication_{options.redis.replication},
      patience_{2 * options.redis.redis.reply_timeout + std::chrono::seconds{1}},
      ids_{options.id_counter, std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())},
      handlers_{std::move(handlers)},
      doorbell_{loop, Clock::time_point::max()} {}

void Admissions::add(Purchase purchase) {
    if (waiting_.empty()) doorbell_.cancel();
    purchase.give_up = Clock::now() + patience_;
    waiting_.push_back(std::move(purchase));
}

void Admissions::tick() {
    tick_due_ = true;
    doorbell_.cancel();
}

void Admissions::close() {
    closed_ = true;
    doorbell_.cancel();
    redis_.close();
}

asio::awaitable<void> Admissions::run() {
    constexpr std::size_t smallest_block = 4096;
    while (!closed_) {
        if (waiting_.empty() && !tick_due_)
            co_await doorbell_.async_wait(asio::as_tuple(asio::use_awaitable));
        auto calls = take_calls();
        std::size_t buyers = 0;
        for (const auto& call : calls) buyers += call.purchases.size();
        if (tick_due_ && ids_.size() >= buyers) co_await update_ids(0);
        if (ids_.size() < buyers) co_await update_ids(std::max(smallest_block, buyers));
        if (!calls.empty()) co_await admit(std::move(calls));
    }
}

/// Redis answers nothing before it has run a whole batch, and a call costs it far more than a buyer. So a
/// crowd that is spread over many sales goes in parts, and one part is answered while the next is decided.
std::vector<Admissions::Call> Admissions::take_calls() {
    constexpr std::size_t max_calls = 64;
    std::vector<Call> calls;
    for (const auto now = Clock::now(); !waiting_.empty(); waiting_.pop_front()) {
        auto& purchase = waiting_.front();
        if (purchase.give_up < now) {
            handlers_.decided(purchase, {domain::Outcome::busy}, std::nullopt);
            continue;
        }
        auto call = std::ranges::find_if(calls, [&](const Call& open) {
            return open.admission.sale == purchase.sale &&
                   open.admission.sessions.empty() == !purchase.session &&
                   open.purchases.size() < stock::Admission::max_buyers;
        });
        if (call == calls.end()) {
            if (calls.size() == max_calls) break;
            call = calls.insert(call, {.admission = {.sale = purchase.sale}});
        }
        call->admission.buyers.push_back(purchase.buyer);
        if (purchase.session) call->admission.sessions.push_back(*purchase.session);
        call->purchases.push_back(std::move(purchase));
    }
    return calls;
}

asio::awaitable<void> Admissions::update_ids(std::size_t count) {
    tick_due_ = false;
    auto update = stock::IdPool::Update::too_early;
    for (int tries = 0; update == stock::IdPool::Update::too_early && tries < 50; ++tries) {
        if (tries > 0) {
            asio::steady_timer pause{doorbell_.get_executor(), std::chrono::milliseconds{25}};
            co_await pause.async_wait(asio::use_awaitable);
        }
        const auto replies = co_await redis_.execute(ids_.request(count));
        if (!closed_) stock::note_health(replies.front());
        notice(replies.front());
        const bool kept = count == 0 || co_await redis_.replicated(replies.front().origin(), replication_);
        update =
            closed_ ? stock::IdPool::Update::unavailable : ids_.update(replies.front(), kept ? count : 0);
    }
    ready_ = update == stock::IdPool::Update::ready;
}

asio::awaitable<void> Admissions::admit(std::vector<Call> calls) {
    redis::Request request;
    for (auto& call : calls) {
        call.admission.fresh_ids = ids_.take(call.purchases.size());
        stock::add_admission(request, keys_, limits_, call.admission);
        metrics::all().admit_batch.observe(std::ssize(call.purchases));
        if (!call.admission.sessions.empty())
            metrics::all().session_batch.observe(std::ssize(call.purchases));
    }
    const auto replies = co_await redis_.execute(std::move(request));

    std::map<redis::Origin, bool> replicated;
    for (auto at = calls.size(); at-- > 0;) {
        auto& call = calls[at];
        notice(replies[at]);
        call.admitted = stock::read_admission(call.admission, replies[at]);
        ids_.give_back(std::span{call.admission.fresh_ids}.subspan(call.admitted.ids_used));
        if (replication_.replicas == 0 || std::ranges::none_of(call.admitted.verdicts, names_an_order))
            continue;
        const auto origin = replies[at].origin();
        if (!replicated.contains(origin)) {
            const bool confirmed = co_await redis_.replicated(origin, replication_);
            if (!confirmed) log::warn("wins_not_replicated", {{"replicas", replication_.replicas}});
            replicated[origin] = confirmed;
        }
        call.replicated = replicated[origin];
    }

    auto answer = [this, calls = std::move(calls)]() mutable {
        for (auto& call : calls) deliver(call);
    };
    // Writing the replies takes long, so Redis gets its next batch first.
    waiting_.empty() ? answer() : asio::post(doorbell_.get_executor(), std::move(answer));
}

void Admissions::deliver(Call& call) {
    const auto& [verdicts, ids_used, stock, last_winner] = call.admitted;
    for (std::size_t at = 0; at < call.purchases.size(); ++at) {
        auto& purchase = call.purchases[at];
        if (verdicts.empty() || verdicts[at].outcome == domain::Outcome::unauthorized) {
            handlers_.undecided(purchase);
        } else if (!call.replicated && names_an_order(verdicts[at])) {
            handlers_.decided(purchase, {domain::Outcome::unconfirmed}, stock);
        } else {
            handlers_.decided(purchase, verdicts[at], stock);
        }
    }
    if (last_winner && call.replicated) last_wins_.remember(call.admission.sale, *last_winner);
}

void Admissions::notice(const redis::Reply& reply) {
    if (reply.failed()) return;
    if (auto wins = last_wins_.doubtful_after(reply.origin()); !wins.empty())
        handlers_.doubtful(std::move(wins));
}

}  // namespace seckill::gateway
