#include "purchase/letters.hpp"

#include <cassert>
#include <string>

#include <boost/algorithm/string/case_conv.hpp>

#include "purchase_lua.hpp"

namespace seckill::purchase {
namespace {

/// Finds `local SOLD_OUT = 'S'` for `sold_out`.
unsigned char letter_named(std::string_view name) {
    const auto declaration =
        "local " + boost::to_upper_copy(std::string{name}, std::locale::classic()) + " = '";
    const auto at = lua::letters_lua.find(declaration);
    assert(at != std::string_view::npos && "letters.lua lacks a letter");
    return lua::letters_lua.at(at + declaration.size());
}

Letters read_letters() {
    Letters letters{.entered_and_won = static_cast<char>(letter_named("entered_and_won")),
                    .session_unread = static_cast<char>(letter_named("session_unread")),
                    .rules_differ = static_cast<char>(letter_named("rules_differ"))};
    letters.outcomes[letter_named("entered_and_won")] = Outcome::entered;
    for (std::size_t at = 0; at < outcome_names.size(); ++at) {
        const auto outcome = static_cast<Outcome>(at);
        // Only the gateway gives these two.
        if (outcome == Outcome::unauthorized || outcome == Outcome::unconfirmed) continue;
        auto& meaning = letters.outcomes[letter_named(name(outcome))];
        assert(!meaning && "letters.lua gives one letter two meanings");
        meaning = outcome;
    }
    assert(!letters.outcome_of(letters.session_unread) && !letters.outcome_of(letters.rules_differ));
    return letters;
}

}  // namespace

const Letters& script_letters() {
    static const Letters letters = read_letters();
    return letters;
}

}  // namespace seckill::purchase
