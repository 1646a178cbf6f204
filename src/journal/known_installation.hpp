#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "base/reloadable.hpp"

namespace seckill {

/// How an installation reads times and amounts, as MySQL records it; see conventions.hpp.
struct Conventions {
    /// Empty until MySQL has told it.
    std::string time_zone;
    /// Empty as long as nobody has stated it.
    std::string currency;
    int currency_digits = 0;

    bool operator==(const Conventions&) const = default;
};

/// What a process has found out about its installation; see installation.hpp.
struct Installation {
    /// 0 until MySQL has told it.
    std::int64_t identity = 0;
    std::int64_t pairing = 0;
    /// Redis has been found to have the same two.
    bool paired = false;
    Conventions conventions;
    /// Why the stores were last found not to belong together; empty if they were not.
    std::string refusal;
};

/// Copies share one value, so all threads of a process know the same.
class KnownInstallation {
public:
    [[nodiscard]] std::shared_ptr<const Installation> get() const { return known_.get(); }
    /// Whether there is a `refusal`. It takes no lock, because every request asks.
    [[nodiscard]] bool is_refused() const { return refused_; }

    void set(Installation installation) {
        refused_.set(!installation.refusal.empty());
        known_.set(std::move(installation));
    }

private:
    Published<Installation> known_;
    Tunable<bool> refused_{false};
};

}  // namespace seckill
