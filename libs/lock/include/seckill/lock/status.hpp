#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seckill::lock {

enum class Status : std::uint8_t {
    ok,
    timed_out,       ///< Someone else had the lock until the deadline.
    cancelled,       ///< The caller withdrew.
    not_held,        ///< There was nothing to release.
    lost,            ///< The lease ran out, the lock was taken away, or a latch went without opening.
    unavailable,     ///< Redis could not be reached. What may have been left there is removed when it can be.
    not_replicated,  ///< Too few replicas confirmed a grant, so it was undone.
    wrong_type,      ///< The key holds something other than this kind of lock.
    refused,         ///< Redis answered with another error: out of memory, or no permission.
    would_deadlock,  ///< A reader asked to write.
    closed,          ///< The `Client` was destroyed.
    invalid_name,
    invalid_lease,
    invalid_argument,
};

/// The enumerator's name.
std::string_view to_string(Status status) noexcept;

/// Thrown for bad arguments, and for faults in calls that have no `Status` to return.
class Error : public std::runtime_error {
public:
    Error(Status status, const std::string& reason) : std::runtime_error{reason}, status_{status} {}

    [[nodiscard]] Status status() const noexcept { return status_; }

private:
    Status status_;
};

}  // namespace seckill::lock
