#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include "login/test_logins.hpp"
#include "tools/drill/drill_sale.hpp"
#include "tools/drill/options.hpp"
#include "tools/drill/promises.hpp"

/// A sale to a crowd of people and scripts. The scripts ask before any person does, and then without a pause.
/// When the stock is gone every fourth winner cancels, so that units come back.
namespace seckill::cli::drill {

struct Share {
    std::int64_t orders = 0;
    std::int64_t units = 0;
    /// Units too.
    std::int64_t of_scripts = 0;
};

struct MixedOutcome {
    SaleKind kind{};
    SaleId sale{};
    Share first;
    Share freed;
    std::int64_t out_of_turn = 0;
    std::vector<Promise> promises;
};

struct MixedPlan {
    SaleKind kind{};
    const Options& options;
    const Target& shop;
    /// The first `options.scripts` of them are the scripts.
    const login::TestLogins& buyers;
    /// How long a draw waits for its beacon.
    std::chrono::milliseconds notice{};
};

MixedOutcome rehearse_mixed_sale(Stores& stores, const MixedPlan& plan);

}  // namespace seckill::cli::drill
