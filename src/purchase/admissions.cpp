#include "purchase/admissions.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "base/pause.hpp"
#include "login/sessions.hpp"
#include "store/redis/ask.hpp"

namespace seckill::purchase {
namespace {

metrics::Histogram admit_batch = metrics::batch_size("admit");

}  // namespace

Admissions::Admissions(boost::asio::io_context& loop, const Options& options)
    : loop_{loop},
      options_{options},
      redis_{loop.get_executor(), options.redis.redis},
      ids_{options.id_counter, std::chrono::floor<std::chrono::seconds>(current_time())},
      batcher_{loop,
               {.patience = 2 * options.redis.redis.reply_timeout + std::chrono::seconds{1},
                .yields_before_answering = true},
               Decision{{Outcome::busy}},
               [this](std::span<const Applicant>) { return decide_next_batch(); },
               std::bind_front(&Admissions::add_to_next_batch, this)} {
    tick();
}

void Admissions::tick() {
    tick_due_ = true;
    if (!closed_) batcher_.wake();
}

void Admissions::close() {
    closed_ = true;
    redis_.close();
}

/// Redis answers nothing before it has run a whole batch, and a call costs it far more than a buyer. So a
/// crowd that is spread over many sales goes in parts, and one part is answered while the next is decided.
bool Admissions::add_to_next_batch(const Applicant& applicant) {
    constexpr std::size_t max_calls = 64;
    auto& [calls, call_of] = next_batch_;
    const auto call = std::ranges::find_if(calls, [&](const Call& open) { return open.takes(applicant); });
    if (call == calls.end() && calls.size() == max_calls) return false;
    call_of.push_back(call - calls.begin());
    if (call == calls.end()) {
        calls.emplace_back(applicant);
    } else {
        call->applicants.push_back(applicant);
    }
    return true;
}

/// Only one batch is decided at a time, so the unused ids are back in the pool before its next update.
Task<std::vector<Admission>> Admissions::decide_next_batch() {
    constexpr std::size_t smallest_block = 4096;
    auto batch = std::exchange(next_batch_, {});
    const auto buyers = batch.call_of.size();
    if (tick_due_ && ids_.size() >= buyers) ready_ = co_await update_ids(0) == IdPool::Update::ready;
    if (ids_.size() < buyers)
        ready_ = co_await update_ids(std::max(smallest_block, buyers)) == IdPool::Update::ready;
    if (buyers == 0) co_return {};

    const auto replies = co_await send(batch.calls);
    std::map<redis::Origin, bool> vouched;
    // The last call goes first, so that the unused ids return to the pool in their order.
    for (auto at = batch.calls.size(); at-- > 0;) {
        auto& call = batch.calls[at];
        call.read(replies[at]);
        if (call.told_rules) learn(call.sale(), *call.told_rules);
        ids_.give_back(std::span{call.fresh_ids}.subspan(call.ids_used));
        if (!call.promises_anything()) continue;
        const auto origin = replies[at].origin();
        if (!vouched.contains(origin)) {
            const bool answer = co_await vouches(redis_, options_.redis, origin);
            vouched[origin] = answer;
        }
        if (!vouched[origin]) call.require_backing(replies[at]);
    }

    std::vector<Admission> admissions;
    admissions.reserve(buyers);
    std::vector<std::size_t> taken(batch.calls.size());
    for (const auto at : batch.call_of)
        admissions.push_back(std::move(batch.calls[at].admissions[taken[at]++]));
    co_return std::move(admissions);
}

Task<IdPool::Update> Admissions::update_ids(std::size_t count) {
    tick_due_ = false;
    auto update = IdPool::Update::too_early;
    for (int tries = 0; update == IdPool::Update::too_early && tries < 50; ++tries) {
        if (tries > 0) co_await pause_for(loop_, std::chrono::milliseconds{25});
        const auto replies = co_await ask(redis_, ids_.request(count));
        if (!closed_) note_health(replies.front());
        update = closed_ ? IdPool::Update::unavailable : ids_.update(replies.front(), count);
    }
    co_return update;
}

Task<redis::Replies> Admissions::send(std::span<Call> calls) {
    assert(!calls.empty());
    redis::Request request;
    for (auto& call : calls) {
        call.fresh_ids = ids_.take(call.applicants.size());
        call.add_to(request, keys_, options_);
        admit_batch.observe(std::ssize(call.applicants));
        if (call.reads_sessions()) login::session_batch.observe(std::ssize(call.applicants));
    }
    return ask(redis_, std::move(request));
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

}  // namespace seckill::purchase
