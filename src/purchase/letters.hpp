#pragma once

#include <array>
#include <optional>

#include "model/verdict.hpp"

namespace seckill::purchase {

/// The letters with which the scripts answer, as letters.lua gives them.
struct Letters {
    char entered_and_won = 0;
    char session_unread = 0;
    char rules_differ = 0;
    std::array<std::optional<Outcome>, 256> outcomes;

    /// Nothing for a letter that stands for no outcome.
    [[nodiscard]] std::optional<Outcome> outcome_of(char letter) const {
        return outcomes[static_cast<unsigned char>(letter)];
    }
};

const Letters& script_letters();

}  // namespace seckill::purchase
