#include <seckill/lock/hold.hpp>

#include "client_core.hpp"
#include "grant.hpp"

namespace seckill::lock {

Owner::Owner() : grants_{std::make_shared<detail::OwnedGrants>()} {}

Hold::Hold(Hold&& other) noexcept = default;

Hold& Hold::operator=(Hold&& other) noexcept {
    Hold replaced{std::move(other)};
    std::swap(grant_, replaced.grant_);
    std::swap(status_, replaced.status_);
    std::swap(reason_, replaced.reason_);
    std::swap(may_block_, replaced.may_block_);
    return *this;
}

Hold::~Hold() {
    if (!grant_) return;
    if (may_block_) {
        release();
    } else {
        detail::release_hold_later(std::move(*this));
    }
}

Status Hold::status() const noexcept {
    if (!grant_) return status_;
    return grant_->held() ? Status::ok : Status::lost;
}

std::stop_token Hold::lost() const noexcept {
    if (grant_) return grant_->lost();
    std::stop_source nothing_held;
    nothing_held.request_stop();
    return nothing_held.get_token();
}

std::int64_t Hold::fence() const noexcept {
    return grant_ ? grant_->fence() : 0;
}

Status Hold::release() noexcept {
    if (!grant_) return Status::not_held;
    may_block_ = false;
    if (detail::ClientCore::on_a_client_thread()) {
        const Status before = status();
        detail::release_hold_later(std::move(*this));
        return before;
    }
    try {
        return detail::run_blocking(detail::release_hold(std::move(*this), detail::Mode::blocking));
    } catch (const std::exception&) {
        return Status::unavailable;  // Out of memory, or a reply that no Redis gives. The lease will end.
    }
}

}  // namespace seckill::lock
