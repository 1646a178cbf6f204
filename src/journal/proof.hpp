#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "journal/known_installation.hpp"
#include "journal/position.hpp"
#include "store/mysql/connection.hpp"

// Whether MySQL is whole: that is, whether it still has every change that somebody may have been told of.
namespace seckill {

/// MySQL could not be proved whole, so nothing may be written to it or concluded from it.
class Unproven : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// MySQL lacks changes that it once confirmed, or is being restored.
class WentBack : public Unproven {
public:
    using Unproven::Unproven;
};

/// Stops work that must wait until the hold is over.
class OnHold : public WentBack {
public:
    OnHold()
        : WentBack{"MySQL went back, and some changes could not be brought back; see `seckill recover`"} {}
};

/// The first four are the column `state` of `seckill_loss`.
enum class LossState : std::uint8_t { recovering, held, restored, accepted, restoring };

std::string_view name(LossState state);

struct Proof {
    Position latest;
    /// `restoring`, `recovering` or `held`; nothing if all is well.
    std::optional<LossState> loss;
    /// The positions that MySQL lacks, and that no recorded loss covers yet.
    std::vector<Position> lost;
    /// Rises with each loss.
    std::int64_t history = 0;
    std::int64_t schema = 0;
    Installation installation;

    [[nodiscard]] bool whole() const { return loss.value_or(LossState::held) == LossState::held; }
};

/// Holds MySQL against the positions that Redis and this process remember, in one statement. As a
/// transaction's first, it also keeps a dump from loading until the transaction has ended.
Proof prove(MySql& mysql, const Position& of_redis, const Position& of_process);

/// Whether MySQL has the change at `latest`, and a history that leads there from `earlier`.
bool leads_from(MySql& mysql, const Position& earlier, const Position& latest);

/// Records that MySQL lacks those positions, which stops every transaction until the keeper has recovered.
/// `remembered` are the changes that perhaps only this process has.
void record_loss(MySql& mysql, const Position& of_redis, const Position& of_process,
                 const std::vector<JournalEntry>& remembered);

/// Takes a restore that has stopped half way as finished, so that the journal can be replayed over it.
/// Returns whether there was one.
bool end_partial_restore(MySql& mysql);

}  // namespace seckill
