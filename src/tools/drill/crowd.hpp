#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "purchase/test_logins.hpp"
#include "tools/drill/tally.hpp"
#include "tools/drill/target.hpp"

namespace seckill::cli::drill {

struct CrowdPlan {
    Target shop;
    Target admin;
    std::string admin_token;
    SaleId sale{};
    const purchase::TestLogins& buyers;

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

/// Throws unless something answers HTTP there.
void check_reachable(const Target& target, std::chrono::milliseconds patience);

/// Has every buyer ask until the answer is final.
Tally send_crowd(const CrowdPlan& plan);

}  // namespace seckill::cli::drill
