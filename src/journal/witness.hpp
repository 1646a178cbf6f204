#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/time.hpp"
#include "journal/journal.hpp"

namespace seckill {

/// What one process remembers of MySQL. While Redis is away or wiped, nothing else could tell that MySQL went
/// back. Copies share one memory, and may be used from any thread.
class Witness {
public:
    /// The latest position of which this process may have told somebody.
    [[nodiscard]] Position latest() const;
    /// The entries up to there that Redis may lack.
    [[nodiscard]] std::vector<JournalEntry> unjournalled() const;

    /// The journal has every change through this position.
    void saw_journalled(const Position& position);
    /// Redis did not take these changes. Past 64 MiB only the position is remembered.
    void keep(Stretch stretch);

    /// Whether MySQL may be used without asking Redis. It may if it was compared with Redis, and has not been
    /// out of sight since: no failure, and no 5 s without a proof.
    [[nodiscard]] bool trusts_mysql(Clock::time_point now) const;
    void found_mysql_whole(Clock::time_point now);
    void lost_sight_of_mysql();

private:
    struct Memory {
        std::mutex mutex;
        Position latest;
        std::map<std::int64_t, JournalEntry> unjournalled;
        std::size_t bytes = 0;
        Clock::time_point trusted_until = Clock::time_point::min();

        void advance_to(const Position& position);
    };

    std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
};

}  // namespace seckill
