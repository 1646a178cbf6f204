#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <seckill/lock/status.hpp>
#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>

#include "timing.hpp"

namespace seckill::lock::detail {

enum class Kind : std::uint8_t { simple, mutex, reader, writer, permits };

/// How long Redis remembers that a claim is over.
inline constexpr Millis receipt_life = std::chrono::minutes{5};

/// One acquisition as Redis knows it. Each has an id of its own and re-entry is counted in the client,
/// which is what makes every request safe to send again.
struct Claim {
    std::string id;
    /// For a reader: the id of its owner's write hold, if there is one.
    std::string writer{};
    /// A request to take it went unanswered, and may have run or may yet run.
    bool doubted = false;
    /// Likewise for a request to end it.
    bool may_have_ended = false;
};

struct Renewal {
    std::string key;
    std::string marker;
    std::string field;
};

/// The keys and requests of one lock. It does no I/O.
class Format {
public:
    struct Options {
        Kind kind = Kind::mutex;
        /// Zero for permits, which never expire.
        Millis lease{};
        bool renewed = false;
        bool fenced = false;
        std::int32_t permits = 0;
    };

    /// Throws `Error` for a name that is empty, too long, or unusable on a cluster.
    Format(std::string_view name, const Options& options, bool cluster);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] const std::string& channel() const { return channel_; }
    /// Whether a release can let in only one waiter, and any one.
    [[nodiscard]] bool exclusive() const;

    /// Answered by the fencing token, or by an array that holds the time left to whoever is in the way.
    [[nodiscard]] redis::Request take(const Claim& claim) const;
    /// Answered by 1 if the claim was held.
    [[nodiscard]] redis::Request give(const Claim& claim) const;
    /// Ends a doubted claim, whether or not it was granted.
    [[nodiscard]] redis::Request undo(const Claim& claim) const;
    [[nodiscard]] redis::Request set_permits() const;
    [[nodiscard]] Renewal renewal(const Claim& claim) const;

    /// The keys that `take` and `give` leave for permits. They are of no use once the first send is answered.
    [[nodiscard]] std::string take_receipt(const Claim& claim) const { return receipts_ + claim.id; }
    [[nodiscard]] std::string give_receipt(const Claim& claim) const { return take_receipt(claim) + ":give"; }

private:
    [[nodiscard]] std::string field(const Claim& claim) const;
    [[nodiscard]] std::string marker(const Claim& claim) const;

    std::string name_;
    Options options_;
    bool cluster_;
    std::string tagged_;
    std::string channel_;
    std::string counter_;
    std::string receipts_;
};

/// Answered by 1 or 0 for each. On a cluster the keys must share a slot.
redis::Request renew(std::span<const Renewal* const> renewals, Millis lease);

/// `unavailable`, `wrong_type` or `refused`.
Status status_of(const redis::Error& error);

void check_name(std::string_view name);
Millis checked_lease(Millis lease);

}  // namespace seckill::lock::detail
