#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "login/test_logins.hpp"
#include "tools/drill/callers.hpp"
#include "tools/drill/tally.hpp"
#include "tools/drill/target.hpp"

namespace seckill::cli::drill {

struct CrowdPlan {
    Target shop;
    Target admin;
    std::string admin_token;
    SaleId sale{};
    const login::TestLogins& buyers;
    std::int64_t max_quantity = 1;

    std::int64_t connections = 0;
    /// The part of the winners for whom the shop pays, as soon as they have won.
    double paying = 0;
    /// How long to go on asking while nobody gets a final answer.
    std::chrono::milliseconds patience{};

    std::function<void()> on_win;
    /// Told how many buyers have their final answer.
    std::function<void(std::int64_t)> on_progress;
    /// Once all have, told how many of the payments are settled.
    std::function<void(std::int64_t done, std::int64_t total)> on_late_payments;
};

/// Buyers ask for 1, 2, ... `most` units in turn.
constexpr std::int64_t quantity_of(std::int64_t buyer_index, std::int64_t most) {
    return 1 + buyer_index % most;
}

/// The body of a purchase or an entry. It is empty for one unit, as hmdp's pages send it.
std::string quantity_json(std::int64_t quantity);

/// For a reply to a buyer that settled nothing: notes a buyer who may have won without hearing it, and
/// throws unless asking again may help.
void note_unsettled(Tally& tally, BuyerId buyer, const Target& shop, const Response& response,
                    const Heard& heard);

/// Has every buyer ask until the answer is final.
Tally send_crowd(const CrowdPlan& plan);

}  // namespace seckill::cli::drill
