#pragma once

#include <array>
#include <cstdint>

#include "journal/workers.hpp"

namespace seckill::api {

/// Requests wait for a worker in separate lanes, so that no kind can hold up another.
enum class Lane : std::uint8_t {
    usual,     ///< The shop's requests.
    slow,      ///< Audits and repairs.
    urgent,    ///< Pauses, which must get through while MySQL hangs.
    status,    ///< Asks which stores answer, and so waits for those that do not.
    polls,     ///< Batches of buyers' polls.
    searches,  ///< Buyers' polls for an order that no batch has found.
    groups,    ///< Groups of payments, cancellations and other changes.
};

/// Under load an event loop has this many batches of one kind at its workers, so that one can be in MySQL
/// while the other is in Redis.
inline constexpr int batches_at_once = 2;

/// The same options, with at most that much patience for MySQL.
StoreOptions with_timeout(StoreOptions options, std::chrono::seconds timeout);

class Lanes {
public:
    /// Without threads in a process that has no loops for buyers.
    Lanes(int loops, const StoreOptions& options);

    Workers& of(Lane lane) { return lanes_[static_cast<std::size_t>(lane)]; }
    void stop();

private:
    std::array<Workers, 7> lanes_;
};

}  // namespace seckill::api
