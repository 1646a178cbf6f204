#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "base/request_ids.hpp"
#include "login/identity.hpp"
#include "model/verdict.hpp"
#include "purchase/backing.hpp"

namespace seckill::purchase {

/// What a buyer wants of a sale. The last three concern its line.
enum class Action : std::uint8_t { buy, enter, look, leave };

/// What a gateway must know of a sale's rules before it can ask the script.
struct Rules {
    std::int64_t campaign = 0;
    /// Empty if the sale requires none.
    std::string required_group;
};

/// One request, as it goes to a script.
struct Applicant {
    SaleId sale{};
    Action action = Action::buy;
    std::int64_t quantity = 1;
    /// An applicant who enters brings the ticket that a new entry is to have. One who leaves may name the
    /// entry.
    Ticket ticket{};
    /// An applicant has either a buyer, who must outlive the call, or a session for the script to read.
    const Buyer* buyer = nullptr;
    std::optional<login::UnreadSession> session;
    /// The script must then look for the session's buyer among the bans.
    bool may_be_banned = false;
    /// Null for a sale that is not known to have any.
    std::shared_ptr<const Rules> rules;
    /// For the history of the order that it may win. They must outlive the call, and may be null.
    const RequestIds* request = nullptr;
};

struct Decision {
    Verdict verdict;
    /// What is left of the sale, if Redis said.
    std::optional<std::int64_t> stock;
    /// The verdict must not be told before MySQL has this.
    std::optional<Backing> backing;
    /// Of a session that the script has read, and that is due to be extended.
    std::optional<std::chrono::milliseconds> session_time_left;
};

/// Why a script decided nothing for an applicant. Nothing was taken, so the applicant may be sent again.
enum class Undecided : std::uint8_t {
    sale_not_loaded,
    /// The gateway must read the session itself.
    session_unread,
    /// The sale has other rules than the applicant came with.
    rules_differ,
};

using Admission = tl::expected<Decision, Undecided>;

}  // namespace seckill::purchase
