#include "stock/admission.hpp"

#include <cmath>

#include "domain/text.hpp"
#include "metrics/log.hpp"
#include "stock_lua.hpp"

namespace seckill::stock {
namespace {

using domain::Outcome;

Outcome outcome_of(char letter) {
    switch (letter) {
        case 'W':
            return Outcome::won;
        case 'D':
            return Outcome::duplicate;
        case 'P':
            return Outcome::paused;
        case 'N':
            return Outcome::not_started;
        case 'E':
            return Outcome::ended;
        case 'S':
            return Outcome::sold_out;
        case 'U':
            return Outcome::unauthorized;
        default:
            return Outcome::busy;
    }
}

/// The script checks everything before it writes, so an error from Redis means that nothing was taken.
Admitted admission_failed(const Admission& admission, const redis::Error& error) {
    log::warn("admit_failed", {{"sale", admission.sale}, {"cause", error.message}});
    const bool may_have_run = error.fault == redis::Fault::unconfirmed;
    return {.verdicts = {admission.buyers.size(), {may_have_run ? Outcome::unconfirmed : Outcome::busy}},
            .ids_used = may_have_run ? admission.fresh_ids.size() : 0};
}

}  // namespace

void add_admission(redis::Request& request, const Keys& keys, const AdmitLimits& limits,
                   const Admission& admission) {
    static const redis::Script script{lua::admit_lua};
    std::string fresh_ids;
    for (const auto id : admission.fresh_ids) domain::append_packed(fresh_ids, number(id));
    const auto pace = limits.sale_rate > 0 ? std::llround(1e6 / limits.sale_rate) : 0;
    auto names = keys.of(admission.sale, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::outbox});
    const auto call = [&](const auto& buyers) {
        request.call(script, names, admission.sale, wins_channel, limits.backlog, pace, fresh_ids, buyers);
    };
    for (const auto& session : admission.sessions) names.push_back(session.key);
    admission.sessions.empty() ? call(admission.buyers)
                               : call(admission.sessions.front().least_time_left.count());
}

Admitted read_admission(const Admission& admission, const redis::Reply& reply) {
    if (reply.failed()) return admission_failed(admission, reply.error());
    const auto& parts = reply.array();
    if (parts.empty()) return {};

    Admitted admitted{.stock = parts.at(1).integer()};
    admitted.verdicts.reserve(admission.buyers.size());
    std::size_t next_duplicate = 2;
    for (const char letter : parts.front().text()) {
        auto& verdict = admitted.verdicts.emplace_back(domain::Verdict{outcome_of(letter)});
        if (verdict.outcome == Outcome::won) {
            verdict.order = admission.fresh_ids.at(admitted.ids_used++);
            admitted.last_winner = {admission.buyers.at(admitted.verdicts.size() - 1), *verdict.order};
        } else if (verdict.outcome == Outcome::duplicate) {
            const auto& id = parts.at(next_duplicate++);
            if (!id.is_nil()) verdict.order = domain::parse_id<domain::OrderId>(id.text());
        }
    }
    if (admitted.last_winner && !admission.sessions.empty())
        admitted.last_winner->buyer = domain::BuyerId{parts.back().integer()};
    return admitted;
}

}  // namespace seckill::stock
