#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>
#include <stop_token>

#include "grant.hpp"

namespace seckill::lock::detail {

/// A grant made of others, which is held while `needed` of them are.
class GrantGroup final : public Grant {
public:
    explicit GrantGroup(std::size_t needed) : Grant{0}, needed_{needed} {}

    /// From any thread. A part that comes after the group was released is released too.
    void add(Hold hold);

    /// Releases all parts at once, and is done when `needed` of them are free.
    void release_later(const OnReleased& done) override;

private:
    struct CountLoss {
        GrantGroup* group;
        void operator()() const;
    };
    struct Part {
        Part(Hold part, GrantGroup& group) : hold{std::move(part)}, on_loss{hold.lost(), CountLoss{&group}} {}
        Hold hold;
        std::stop_callback<CountLoss> on_loss;
    };

    [[nodiscard]] bool within_lease() const override;

    const std::size_t needed_;
    std::atomic<std::size_t> alive_ = 0;
    mutable std::mutex mutex_;
    bool released_ = false;
    std::list<Part> parts_;
};

}  // namespace seckill::lock::detail
