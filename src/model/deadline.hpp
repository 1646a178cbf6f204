#pragma once

#include <algorithm>
#include <span>

#include "base/time.hpp"

namespace seckill {

/// A time in which no payment could be taken.
struct Outage {
    Instant began;
    Instant ended;
};

/// Providers report late, so an unpaid order expires only this long after its deadline.
inline std::chrono::milliseconds grace_for(std::chrono::milliseconds pay_within) {
    return std::min<std::chrono::milliseconds>(pay_within / 10, std::chrono::minutes{5});
}

/// When an order expires once the outages, oldest first, do not count against it.
///
/// An order that had only a moment left needs more than that moment back: a shop that was refused waits
/// before it reports the payment again, and the longer it was refused, the longer it waits.
inline Instant deadline_after(std::span<const Outage> outages, Instant created, Instant deadline) {
    constexpr std::chrono::milliseconds least_time_to_repeat = std::chrono::seconds{3};
    constexpr std::chrono::milliseconds most_time_to_repeat = std::chrono::minutes{1};
    for (const auto& [began, ended] : outages) {
        // `created` lacks the fraction of its second.
        if (deadline <= began || created + std::chrono::seconds{1} > ended) continue;
        const auto lost = ended - std::max(began, created);
        deadline =
            std::max(deadline + lost, ended + std::clamp(lost, least_time_to_repeat, most_time_to_repeat));
    }
    return deadline;
}

}  // namespace seckill
