#include "purchase/admissions.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/log.hpp"
#include "login/sessions.hpp"
#include "purchase/call.hpp"

namespace seckill::purchase {
namespace {

namespace asio = boost::asio;

metrics::Histogram admit_batch = metrics::batch_size("admit");

/// These tell a buyer that an order or an entry exists, which a failover must not take back.
bool names_an_order(const Verdict& verdict) {
    return verdict.order || verdict.entry || verdict.outcome == Outcome::duplicate;
}

}  // namespace

Admissions::Admissions(asio::io_context& loop, const Options& options, LossCheck& loss_check)
    : options_{options},
      redis_{loop.get_executor(), options.redis.redis},
      ids_{options.id_counter, std::chrono::floor<std::chrono::seconds>(current_time())},
      loss_check_{loss_check},
      wake_up_{loop, Clock::time_point::max()} {}

AwaitedDecision Admissions::admit(Applicant applicant, Clock::time_point now) {
    const auto patience = 2 * options_.redis.redis.reply_timeout + std::chrono::seconds{1};
    return AwaitedDecision{[&](AwaitedDecision& decision) {
        if (waiting_.empty()) wake_up_.cancel();
        waiting_.push_back({std::move(applicant), now + patience, &decision});
    }};
}

void Admissions::tick() {
    tick_due_ = true;
    wake_up_.cancel();
}

void Admissions::close() {
    closed_ = true;
    wake_up_.cancel();
    redis_.close();
}

asio::awaitable<void> Admissions::run() {
    constexpr std::size_t smallest_block = 4096;
    while (!closed_) {
        if (waiting_.empty() && !tick_due_) co_await wake_up_.async_wait(asio::as_tuple(asio::use_awaitable));
        auto calls = take_calls();
        std::size_t buyers = 0;
        for (const auto& call : calls) buyers += call.waiters.size();
        if (tick_due_ && ids_.size() >= buyers) co_await update_ids(0);
        if (ids_.size() < buyers) co_await update_ids(std::max(smallest_block, buyers));
        if (!calls.empty()) co_await send(std::move(calls));
    }
}

/// Redis answers nothing before it has run a whole batch, and a call costs it far more than a buyer. So a
/// crowd that is spread over many sales goes in parts, and one part is answered while the next is decided.
std::vector<Call> Admissions::take_calls() {
    constexpr std::size_t max_calls = 64;
    std::vector<Call> calls;
    for (const auto now = Clock::now(); !waiting_.empty(); waiting_.pop_front()) {
        auto& waiter = waiting_.front();
        if (waiter.give_up < now) {
            waiter.decision->deliver(Decision{{Outcome::busy}});
            continue;
        }
        auto call =
            std::ranges::find_if(calls, [&](const Call& open) { return open.takes(waiter.applicant); });
        if (call == calls.end() && calls.size() == max_calls) break;
        if (call == calls.end()) call = calls.emplace(call, waiter.applicant);
        call->waiters.push_back(std::move(waiter));
    }
    return calls;
}

asio::awaitable<void> Admissions::update_ids(std::size_t count) {
    tick_due_ = false;
    auto update = IdPool::Update::too_early;
    for (int tries = 0; update == IdPool::Update::too_early && tries < 50; ++tries) {
        if (tries > 0) {
            asio::steady_timer pause{wake_up_.get_executor(), std::chrono::milliseconds{25}};
            co_await pause.async_wait(asio::use_awaitable);
        }
        const auto replies = co_await redis_.execute(ids_.request(count));
        if (!closed_) note_health(replies.front());
        loss_check_.notice(replies.front());
        const bool kept =
            count == 0 || co_await redis_.replicated(replies.front().origin(), options_.redis.replication);
        update = closed_ ? IdPool::Update::unavailable : ids_.update(replies.front(), kept ? count : 0);
    }
    ready_ = update == IdPool::Update::ready;
}

asio::awaitable<void> Admissions::send(std::vector<Call> calls) {
    redis::Request request;
    for (auto& call : calls) {
        call.fresh_ids = ids_.take(call.waiters.size());
        call.add_to(request, keys_, options_);
        admit_batch.observe(std::ssize(call.waiters));
        if (call.reads_sessions) login::session_batch.observe(std::ssize(call.waiters));
    }
    const auto replies = co_await redis_.execute(std::move(request));

    const auto& replication = options_.redis.replication;
    std::map<redis::Origin, bool> replicated;
    for (auto at = calls.size(); at-- > 0;) {
        auto& call = calls[at];
        loss_check_.notice(replies[at]);
        call.read(replies[at]);
        if (call.told_rules) learn(call.sale, *call.told_rules);
        ids_.give_back(std::span{call.fresh_ids}.subspan(call.ids_used));
        if (replication.replicas == 0 || std::ranges::none_of(call.verdicts, names_an_order)) continue;
        const auto origin = replies[at].origin();
        if (!replicated.contains(origin)) {
            const bool confirmed = co_await redis_.replicated(origin, replication);
            if (!confirmed) log::warn("wins_not_replicated", {{"replicas", replication.replicas}});
            replicated[origin] = confirmed;
        }
        call.replicated = replicated[origin];
    }

    auto answer = [this, calls = std::move(calls)] {
        for (const auto& call : calls) deliver(call);
    };
    if (waiting_.empty()) {
        answer();
    } else {
        asio::post(wake_up_.get_executor(),
                   std::move(answer));  // Replies take long, so Redis gets its next batch first.
    }
}

std::shared_ptr<const Rules> Admissions::rules_of(SaleId sale) const {
    const auto found = rules_.find(sale);
    return found == rules_.end() ? nullptr : found->second;
}

void Admissions::learn(SaleId sale, Rules rules) {
    constexpr std::size_t capacity = 100'000;
    if (rules_.size() >= capacity) rules_.clear();
    const auto known = rules_of(sale);
    if (!known || known->campaign != rules.campaign || known->required_group != rules.required_group)
        rules_[sale] = std::make_shared<const Rules>(std::move(rules));
}

void Admissions::deliver(const Call& call) {
    for (std::size_t at = 0; at < call.waiters.size(); ++at) {
        std::optional<Decision> decision;
        if (!call.verdicts.empty() && call.verdicts[at].outcome != Outcome::unauthorized) {
            const bool unsafe = !call.replicated && names_an_order(call.verdicts[at]);
            decision = {unsafe ? Verdict{Outcome::unconfirmed} : call.verdicts[at], call.stock};
        }
        call.waiters[at].decision->deliver(std::move(decision));
    }
    if (call.last_win && call.replicated) loss_check_.remember(*call.last_win);
}

}  // namespace seckill::purchase
