#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/webhook.hpp"

namespace seckill::keeper {

using Webhooks = Published<std::vector<Webhook>>;

/// One thing that the keeper does again and again. The table of them is in duties.cpp.
struct Duty {
    /// Does what is due, and returns how long until it is due again.
    using Step = std::function<std::chrono::milliseconds()>;
    enum class InHold : std::uint8_t { runs, waits };

    /// Of its thread.
    const char* name;
    /// The event that a failure is logged as.
    std::string_view failure;
    InHold in_hold;
    /// Makes the step, with whatever it remembers from one time to the next.
    Step (*begin)(Stores& stores, const Webhooks& webhooks);
};

std::span<const Duty> duties();

/// A duty at work, with connections of its own.
class DutyAtWork {
public:
    DutyAtWork(const Duty& duty, const StoreOptions& options, const Webhooks& webhooks,
               std::function<bool()> unwanted = {});

    /// Returns how long until the next. It logs what fails, and does not throw.
    std::chrono::milliseconds step();
    /// For how long every step has failed, other than by waiting for a recovery or a hold to end.
    [[nodiscard]] Clock::duration failing_for() const;

private:
    const Duty& duty_;
    Stores stores_;
    Duty::Step step_;
    std::optional<Clock::time_point> failing_since_;
};

}  // namespace seckill::keeper
