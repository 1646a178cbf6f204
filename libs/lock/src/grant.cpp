#include "grant.hpp"

#include "access.hpp"

namespace seckill::lock::detail {

bool Grant::drop_hold() {
    return owner_ == nullptr || owner_->drop_hold(*this);
}

asio::awaitable<Status> Grant::release(Mode mode) {
    const auto mailbox = std::make_shared<Mailbox<Status>>();
    release_later([mailbox](Status status) { mailbox->put(status); });
    co_return co_await mailbox->take(mode);
}

void OwnedGrants::add(const std::string& identity, const std::shared_ptr<Grant>& grant) {
    grant->owner_ = shared_from_this();
    grant->identity_ = identity;
    const std::lock_guard guard{mutex_};
    grants_[identity] = grant;
}

Hold OwnedGrants::enter(const std::string& identity) {
    const std::lock_guard guard{mutex_};
    auto grant = find(identity);
    if (!grant || !grant->held()) return {};
    ++grant->holds_;
    return granted(std::move(grant));
}

std::string OwnedGrants::claim_id(const std::string& identity) {
    const std::lock_guard guard{mutex_};
    const auto grant = find(identity);
    return grant && grant->held() ? grant->claim_id() : std::string{};
}

std::shared_ptr<Grant> OwnedGrants::find(const std::string& identity) const {
    const auto entry = grants_.find(identity);
    return entry == grants_.end() ? nullptr : entry->second.lock();
}

bool OwnedGrants::drop_hold(Grant& grant) {
    const std::lock_guard guard{mutex_};
    if (--grant.holds_ > 0) return false;
    // A grant that was lost may have been replaced by a new one.
    if (find(grant.identity_).get() == &grant) grants_.erase(grant.identity_);
    return true;
}

Hold granted(std::shared_ptr<Grant> grant) {
    return Access::hold(std::move(grant), Status::not_held, {});
}

Hold refusal(Status status, std::string reason) {
    return Access::hold(nullptr, status, std::move(reason));
}

asio::awaitable<Status> release_hold(Hold hold, Mode mode) {
    const auto grant = Access::detach(hold);
    if (!grant) co_return Status::not_held;
    const bool held = grant->held();
    if (grant->drop_hold()) {
        if (held) co_return co_await grant->release(mode);
        grant->release_later([](Status) {});  // Redis may well be unreachable, and the result is known.
    }
    co_return held ? Status::ok : Status::lost;
}

void release_hold_later(Hold hold, const OnReleased& done) {
    const auto grant = Access::detach(hold);
    if (!grant) return done(Status::not_held);
    if (grant->drop_hold()) return grant->release_later(done);
    done(Status::ok);
}

}  // namespace seckill::lock::detail
