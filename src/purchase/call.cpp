#include "purchase/call.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/compile.h>

#include "base/log.hpp"
#include "purchase_lua.hpp"

namespace seckill::purchase {
namespace {

constexpr char entered_and_won = 'V';

/// The scripts answer with one letter for each buyer. These are in the order of `Outcome`.
Outcome outcome_of(char letter) {
    constexpr std::string_view letters = "WULDPNESB?OTCGFRXZMQ";
    static_assert(letters.size() == outcome_names.size());
    return letter == entered_and_won ? Outcome::entered : static_cast<Outcome>(letters.find(letter));
}

bool needs_rules(const Applicant& applicant) {
    return applicant.rules || applicant.action != Action::buy || applicant.quantity != 1 ||
           (applicant.buyer != nullptr && !applicant.buyer->subject.empty());
}

std::string wish_of(const Waiter& waiter) {
    const auto& applicant = waiter.applicant;
    const auto& [id, subject, groups] = *applicant.buyer;
    const auto& rules = applicant.rules;
    const bool eligible = !rules || rules->required_group.empty() ||
                          std::ranges::find(groups, rules->required_group) != groups.end();
    const auto ticket = applicant.action == Action::enter ? random_ticket() : Ticket{};
    return fmt::format(FMT_COMPILE("{} {} {} {}"), applicant.quantity, eligible ? 1 : 0,
                       static_cast<std::int64_t>(ticket), pack_subject(subject));
}

/// Reads the word that follows a verdict's letter, if it has one.
void read_word(Verdict& verdict, redis::Reply::Array::const_iterator& next) {
    switch (verdict.outcome) {
        case Outcome::duplicate:
            if (!next->is_nil()) verdict.order = parse_id<OrderId>(next->text());
            break;
        case Outcome::over_limit:
        case Outcome::not_enough:
            verdict.figure = next->integer();
            break;
        case Outcome::campaign_limit: {
            std::string_view words = next->text();
            verdict.figure = parse_integer(take_word(words)).value_or(0);
            if (words != "0") verdict.order = parse_id<OrderId>(words);
            break;
        }
        case Outcome::entered: {
            std::string_view words = next->text();
            verdict.entry =
                std::make_shared<const PlacedEntry>(PlacedEntry{take_entry(words), take_number(words)});
            break;
        }
        default:
            return;
    }
    ++next;
}

}  // namespace

Call::Call(const Applicant& first)
    : sale{first.sale},
      action{first.action},
      rules{first.rules},
      by_rules{needs_rules(first)},
      reads_sessions{first.session.has_value()} {}

bool Call::takes(const Applicant& applicant) const {
    constexpr std::size_t max_buyers = 256;
    return applicant.sale == sale && applicant.action == action && applicant.rules == rules &&
           needs_rules(applicant) == by_rules && applicant.session.has_value() == reads_sessions &&
           waiters.size() < max_buyers;
}

void Call::add_to(redis::Request& request, const Keys& keys, const Options& options) const {
    static const redis::Script plain_script{lua::admit_lua};
    static const redis::Script rules_script{lua::admit_by_rules_lua};
    const Place place{sale, rules ? rules->campaign : 0};
    auto names = keys.up_to(place, by_rules ? Key::line_by_size : Key::claims);
    std::string ids;
    for (const auto id : fresh_ids) append_packed(ids, number(id));
    const double rate = options.sale_rate;
    const auto call = [&](const redis::Script& script, const auto&... more) {
        request.call(script, names, to_string(place), wins_channel, std::int64_t{options.backlog},
                     rate > 0 ? std::llround(1e6 / rate) : 0, ids, more...);
    };

    const auto buyers =
        waiters | std::views::transform([](const Waiter& waiter) { return waiter.applicant.buyer->id; });
    if (by_rules) {
        constexpr std::array<std::string_view, 4> actions{"buy", "enter", "look", "leave"};
        call(rules_script, actions[static_cast<std::size_t>(action)], rules ? rules->required_group : "",
             max_line_length, buyers, waiters | std::views::transform(wish_of));
    } else if (reads_sessions) {
        for (const auto& waiter : waiters) names.push_back(waiter.applicant.session->key);
        call(plain_script, waiters.front().applicant.session->least_time_left.count());
    } else {
        call(plain_script, buyers);
    }
}

void Call::read(const redis::Reply& reply) {
    if (reply.failed()) {
        log::warn("admit_failed", {{"sale", sale}, {"cause", reply.error().message}});
        // A full Redis refuses only a script's first write. Any other error may have come after one.
        const bool may_have_run = action != Action::look && reply.error().fault != redis::Fault::not_sent &&
                                  !reply.error().message.starts_with("OOM ");
        verdicts.assign(waiters.size(), {may_have_run ? Outcome::unconfirmed : Outcome::busy});
        ids_used = may_have_run ? fresh_ids.size() : 0;
        return;
    }
    const auto& parts = reply.array();
    if (parts.empty()) return;
    if (parts.front().text() == "rules") {
        told_rules = {.campaign = parse_integer(parts.at(1).text()).value_or(0),
                      .required_group = parts.at(2).text()};
        return;
    }
    stock = parts.at(1).integer();
    verdicts.reserve(waiters.size());
    auto next_word = parts.begin() + 2;
    const Waiter* last_winner = nullptr;
    for (const char letter : parts.front().text()) {
        auto& verdict = verdicts.emplace_back(Verdict{outcome_of(letter)});
        read_word(verdict, next_word);
        if (verdict.outcome != Outcome::won && letter != entered_and_won) continue;
        verdict.order = fresh_ids.at(ids_used++);
        last_winner = &waiters.at(verdicts.size() - 1);
    }
    if (last_winner == nullptr) return;
    const auto buyer = reads_sessions ? BuyerId{parts.back().integer()} : last_winner->applicant.buyer->id;
    last_win = {sale, buyer, fresh_ids[ids_used - 1]};
}

}  // namespace seckill::purchase
