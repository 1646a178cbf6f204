#include "gateway/admissions.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <boost/asio/as_tuple.hpp>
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
      ids_{options.id_counter, std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())},
      handlers_{std::move(handlers)},
      doorbell_{loop, Clock::time_point::max()} {}

void Admissions::add(Purchase purchase) {
    if (waiting_.empty()) doorbell_.cancel();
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
    std::vector<Purchase> batch;
    while (!closed_) {
        if (waiting_.empty() && !tick_due_)
            co_await doorbell_.async_wait(asio::as_tuple(asio::use_awaitable));
        batch.swap(waiting_);
        if (tick_due_ && ids_.size() >= batch.size()) co_await update_ids(0);
        if (ids_.size() < batch.size()) co_await update_ids(std::max(smallest_block, batch.size()));
        if (!batch.empty()) co_await admit(batch);
        batch.clear();
    }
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

asio::awaitable<void> Admissions::admit(std::span<Purchase> batch) {
    auto calls = plan_calls(batch);
    redis::Request request;
    for (const auto& call : calls) stock::add_admission(request, keys_, limits_, call.admission);
    const auto replies = co_await redis_.execute(std::move(request));

    for (const auto& reply : replies) notice(reply);

    std::map<redis::Origin, std::vector<Call*>> awaiting_replicas;
    for (auto at = calls.size(); at-- > 0;) {
        auto& [admission, purchases, admitted] = calls[at];
        admitted = stock::read_admission(admission, replies[at]);
        ids_.give_back(std::span{admission.fresh_ids}.subspan(admitted.ids_used));
        if (replication_.replicas > 0 && std::ranges::any_of(admitted.verdicts, names_an_order)) {
            awaiting_replicas[replies[at].origin()].push_back(&calls[at]);
        } else {
            deliver(calls[at], true);
        }
    }
    for (const auto& [origin, waiting] : awaiting_replicas) {
        const bool replicated = co_await redis_.replicated(origin, replication_);
        if (!replicated) log::warn("wins_not_replicated", {{"replicas", replication_.replicas}});
        for (auto* call : waiting) deliver(*call, replicated);
    }
}

std::vector<Admissions::Call> Admissions::plan_calls(std::span<Purchase> batch) {
    if (!std::ranges::is_sorted(batch, {}, &Purchase::sale)) {
        std::ranges::sort(batch, {},
                          [](const Purchase& purchase) { return std::pair{purchase.sale, purchase.began}; });
    }
    std::vector<Call> calls;
    while (!batch.empty()) {
        stock::Admission admission{.sale = batch.front().sale, .session = batch.front().session};
        for (const auto& purchase : batch | std::views::take(stock::Admission::max_buyers)) {
            const bool alone = admission.session || purchase.session;
            if (purchase.sale != admission.sale || (alone && !admission.buyers.empty())) break;
            admission.buyers.push_back(purchase.buyer);
        }
        const auto size = admission.buyers.size();
        admission.fresh_ids = ids_.take(size);
        metrics::all().admit_batch.observe(std::ssize(admission.buyers));
        calls.push_back({.admission = std::move(admission), .purchases = batch.first(size)});
        batch = batch.subspan(size);
    }
    return calls;
}

void Admissions::deliver(Call& call, bool replicated) {
    if (call.admitted.verdicts.empty()) {
        for (auto& purchase : call.purchases) handlers_.undecided(purchase);
        return;
    }
    std::optional<domain::Holder> last_winner;
    for (std::size_t at = 0; at < call.purchases.size(); ++at) {
        auto verdict = call.admitted.verdicts[at];
        if (!replicated && names_an_order(verdict)) verdict = {domain::Outcome::unconfirmed};
        if (verdict.outcome == domain::Outcome::won) {
            last_winner = {call.admitted.buyer.value_or(call.purchases[at].buyer), *verdict.order};
        }
        handlers_.decided(call.purchases[at], verdict, call.admitted.stock);
    }
    if (last_winner) last_wins_.remember(call.admission.sale, *last_winner);
}

void Admissions::notice(const redis::Reply& reply) {
    if (reply.failed()) return;
    if (auto wins = last_wins_.doubtful_after(reply.origin()); !wins.empty())
        handlers_.doubtful(std::move(wins));
}

}  // namespace seckill::gateway
