#include "purchase/call.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include <fmt/compile.h>

#include "base/log.hpp"
#include "login/ban_copy.hpp"
#include "login/logins.hpp"
#include "purchase/letters.hpp"
#include "purchase_lua.hpp"

namespace seckill::purchase {
namespace {

bool needs_rules(const Applicant& applicant) {
    return applicant.rules || applicant.action != Action::buy || applicant.quantity != 1 ||
           (applicant.buyer != nullptr && !applicant.buyer->subject.empty());
}

std::string wish_of(const Applicant& applicant) {
    const auto& [id, subject, groups] = *applicant.buyer;
    const auto& rules = applicant.rules;
    const bool eligible = !rules || rules->required_group.empty() ||
                          std::ranges::find(groups, rules->required_group) != groups.end();
    assert(applicant.action != Action::enter || applicant.ticket != Ticket{});
    const auto ticket = applicant.action == Action::buy ? Ticket{} : applicant.ticket;
    return fmt::format(FMT_COMPILE("{} {} {} {}"), applicant.quantity, eligible ? 1 : 0,
                       static_cast<std::int64_t>(ticket), pack_subject(subject));
}

std::string requests_of(std::span<const Applicant> applicants) {
    const RequestIds none;
    std::string words;
    words.reserve(applicants.size() * (RequestIds::trace_digits + 1));
    for (const auto& applicant : applicants)
        append_word(words, applicant.request != nullptr ? *applicant.request : none);
    return words;
}

bool is_promise(const Admission& admission) {
    return admission && (admission->verdict.order || admission->verdict.entry);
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
            const auto other_sale = parse_integer(take_word(words));
            verdict.figure = other_sale.value_or(0);
            if (!other_sale) verdict.units_left = parse_integer(words);
            if (other_sale && words != "0") verdict.order = parse_id<OrderId>(words);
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

Call::Call(Applicant first) {
    applicants.push_back(std::move(first));
}

bool Call::takes(const Applicant& applicant) const {
    constexpr std::size_t max_buyers = 256;
    const auto& first = applicants.front();
    return applicant.sale == first.sale && applicant.action == first.action &&
           applicant.rules == first.rules && needs_rules(applicant) == needs_rules(first) &&
           applicant.session.has_value() == reads_sessions() && applicants.size() < max_buyers;
}

void Call::add_to(redis::Request& request, const Keys& keys, const Options& options) const {
    static const redis::Script plain_script{lua::admit_lua};
    const auto& first = applicants.front();
    const auto& rules = first.rules;
    const KeyTag key_tag{sale(), rules ? rules->campaign : 0};
    auto names = keys.up_to(key_tag, needs_rules(first) ? Key::line_by_size : Key::claims);
    std::string ids;
    for (const auto id : fresh_ids) append_packed(ids, number(id));
    const auto requests = requests_of(applicants);
    const double rate = options.sale_rate;
    const auto call = [&](const redis::Script& script, const auto&... more) {
        request.call(script, names, to_string(key_tag), wins_channel, std::int64_t{options.backlog},
                     rate > 0 ? std::llround(1e6 / rate) : 0, ids, redis::ServerHistory{}, requests, more...);
    };

    const auto buyers =
        applicants | std::views::transform([](const Applicant& each) { return each.buyer->id; });
    if (needs_rules(first)) {
        assert(options.rules_script != nullptr && !reads_sessions());
        constexpr std::array<std::string_view, 4> actions{"buy", "enter", "look", "leave"};
        call(*options.rules_script, actions[static_cast<std::size_t>(first.action)],
             rules ? rules->required_group : "", max_line_length, buyers,
             applicants | std::views::transform(wish_of));
    } else if (reads_sessions()) {
        names.reserve(names.size() + applicants.size() + 1);
        for (const auto& applicant : applicants)
            names.push_back(login::session_key(applicant.session->token));
        const bool checks_bans = std::ranges::any_of(applicants, &Applicant::may_be_banned);
        if (checks_bans) names.emplace_back(login::banned_buyers_key);
        call(plain_script, first.session->least_time_left.count(), first.session->trusted_history,
             checks_bans ? "bans" : "none");
    } else {
        call(plain_script, buyers);
    }
}

void Call::read(const redis::Reply& reply) {
    assert(admissions.empty());
    if (reply.failed()) {
        log::warn("admit_failed", {{"sale", sale()}, {"cause", reply.error().message}});
        // A full Redis refuses only a script's first write. Any other error may have come after one.
        const bool may_have_run = applicants.front().action != Action::look &&
                                  reply.error().fault != redis::Fault::not_sent &&
                                  !reply.error().message.starts_with("OOM ");
        admissions.assign(applicants.size(), Decision{{may_have_run ? Outcome::unconfirmed : Outcome::busy}});
        ids_used = may_have_run ? fresh_ids.size() : 0;
    } else if (const auto& parts = reply.array(); parts.empty()) {
        admissions.assign(applicants.size(), tl::unexpected{Undecided::sale_not_loaded});
    } else if (parts.front().text().starts_with(script_letters().rules_differ)) {
        told_rules = {.campaign = parse_integer(parts.at(1).text()).value_or(0),
                      .required_group = parts.at(2).text()};
        admissions.assign(applicants.size(), tl::unexpected{Undecided::rules_differ});
    } else {
        read_letters(parts);
    }
    assert(admissions.size() == applicants.size());
}

void Call::read_letters(const redis::Reply::Array& parts) {
    const auto& letters = script_letters();
    const auto stock = parts.at(1).integer();
    admissions.reserve(applicants.size());
    auto next_word = parts.begin() + 3;
    for (const char letter : parts.front().text()) {
        if (letter == letters.session_unread) {
            admissions.emplace_back(tl::unexpected{Undecided::session_unread});
            continue;
        }
        Verdict verdict{letters.outcome_of(letter).value()};
        read_word(verdict, next_word);
        if (verdict.outcome == Outcome::won || letter == letters.entered_and_won)
            verdict.order = fresh_ids.at(ids_used++);
        admissions.emplace_back(Decision{std::move(verdict), stock});
    }
    if (!reads_sessions()) return;
    for (std::string_view ageing = next_word->text(); !ageing.empty();) {
        auto& admission = admissions.at(take_number(ageing));
        const std::chrono::milliseconds time_left{take_number(ageing)};
        if (admission) admission->session_time_left = time_left;
    }
}

bool Call::promises_anything() const {
    return std::ranges::any_of(admissions, is_promise);
}

void Call::require_backing(const redis::Reply& reply) {
    const auto& parts = reply.array();
    std::string_view buyers_in_sessions;
    if (reads_sessions()) buyers_in_sessions = parts.back().text();
    for (std::size_t at = 0; at < admissions.size(); ++at) {
        const auto buyer =
            reads_sessions() ? parse_id<BuyerId>(take_word(buyers_in_sessions)) : applicants[at].buyer->id;
        if (!is_promise(admissions[at])) continue;
        auto& decision = *admissions[at];
        auto& backing = decision.backing.emplace(
            Backing{sale(), parts.at(2).integer(), buyer.value(), decision.verdict.order});
        if (!decision.verdict.entry) continue;
        const auto& entry = decision.verdict.entry->entry;
        const bool waits = entry.state == EntryState::waiting;
        if (entry.state == EntryState::won) {
            backing.order = entry.order;
        } else {
            backing.line_change = waits ? entry.position % first_late_position : parts.back().integer();
        }
    }
}

}  // namespace seckill::purchase
