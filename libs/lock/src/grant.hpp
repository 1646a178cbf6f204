#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>

#include <seckill/lock/hold.hpp>

#include "bell.hpp"

namespace seckill::lock::detail {

/// Told the result of a release, on any thread.
using Released = std::function<void(Status)>;

/// A lock that Redis has granted. Its owner's holds share it, and the last of them gives it back.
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
    bool leave();

    /// Exactly one of these two is called, once.
    virtual void give_back_later(const Released& done) = 0;
    virtual asio::awaitable<Status> give_back(Mode mode);

protected:
    [[nodiscard]] virtual bool within_lease() const = 0;
    [[nodiscard]] std::stop_source loss() const { return lost_; }

private:
    friend Holdings;
    std::stop_source lost_;
    std::int64_t fence_;
    /// Set for a grant that can be entered again. The owner's mutex then guards `holds_`.
    std::shared_ptr<Holdings> owner_;
    std::string identity_;
    std::size_t holds_ = 1;
};

/// What one owner holds, by the identity of each lock.
class Holdings : public std::enable_shared_from_this<Holdings> {
public:
    void add(const std::string& identity, const std::shared_ptr<Grant>& grant);
    /// Another hold on the grant, unless there is none or it is lost.
    Hold enter(const std::string& identity);
    /// The claim behind a lock that is still held; otherwise empty.
    std::string claim_id(const std::string& identity);

private:
    friend Grant;
    std::shared_ptr<Grant> find(const std::string& identity) const;
    bool leave(Grant& grant);

    std::mutex mutex_;
    std::unordered_map<std::string, std::weak_ptr<Grant>> grants_;
};

Hold granted(std::shared_ptr<Grant> grant);
Hold refusal(Status status, std::string reason);

asio::awaitable<Status> release(Hold hold, Mode mode);
void release_later(Hold hold, const Released& done);

}  // namespace seckill::lock::detail
