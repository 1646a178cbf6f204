#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>

#include <seckill/lock/hold.hpp>

#include "waker.hpp"

namespace seckill::lock::detail {

/// Told the result of a release, on any thread.
using OnReleased = std::function<void(Status)>;

/// A lock that Redis has granted. Its owner's holds share it, and the last of them releases it.
class Grant {
public:
    explicit Grant(std::int64_t fence) : fence_{fence} {}
    Grant(const Grant&) = delete;
    Grant& operator=(const Grant&) = delete;
    virtual ~Grant() = default;

    [[nodiscard]] bool held() const { return !lost_.stop_requested() && within_lease(); }
    [[nodiscard]] std::stop_token lost() const { return lost_.get_token(); }
    [[nodiscard]] std::int64_t fence() const { return fence_; }
    /// Empty unless it is one claim on one server.
    [[nodiscard]] virtual std::string claim_id() const { return {}; }

    /// Counts one hold fewer, and tells whether it was the last.
    bool drop_hold();

    /// Gives the lock back to Redis. Exactly one of these two is called, once.
    virtual void release_later(const OnReleased& done) = 0;
    virtual asio::awaitable<Status> release(Mode mode);

protected:
    [[nodiscard]] virtual bool within_lease() const = 0;
    [[nodiscard]] std::stop_source loss_source() const { return lost_; }

private:
    friend OwnedGrants;
    std::stop_source lost_;
    std::int64_t fence_;
    /// Set for a grant that can be entered again. The owner's mutex then guards `holds_`.
    std::shared_ptr<OwnedGrants> owner_;
    std::string identity_;
    std::size_t holds_ = 1;
};

/// What one owner holds, by the identity of each lock.
class OwnedGrants : public std::enable_shared_from_this<OwnedGrants> {
public:
    void add(const std::string& identity, const std::shared_ptr<Grant>& grant);
    /// Another hold on the grant, unless there is none or it is lost.
    Hold enter(const std::string& identity);
    /// The claim behind a lock that is still held; otherwise empty.
    std::string claim_id(const std::string& identity);

private:
    friend Grant;
    std::shared_ptr<Grant> find(const std::string& identity) const;
    bool drop_hold(Grant& grant);

    std::mutex mutex_;
    std::unordered_map<std::string, std::weak_ptr<Grant>> grants_;
};

Hold granted(std::shared_ptr<Grant> grant);
Hold refusal(Status status, std::string reason);

asio::awaitable<Status> release_hold(Hold hold, Mode mode);
void release_hold_later(Hold hold, const OnReleased& done = [](Status) {});

}  // namespace seckill::lock::detail
