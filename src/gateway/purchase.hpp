#pragma once

#include <functional>
#include <optional>

#include "domain/verdict.hpp"
#include "gateway/limits.hpp"
#include "stock/admission.hpp"

namespace seckill::gateway {

struct Purchase {
    domain::SaleId sale{};
    domain::BuyerId buyer{};
    Clock::time_point began;
    std::function<void(domain::Verdict)> done;
    /// Set in place of the buyer, when the script is to read the session.
    std::optional<stock::UnreadSession> session;
    /// When to stop waiting for a batch and answer `busy`.
    Clock::time_point give_up;
};

}  // namespace seckill::gateway
