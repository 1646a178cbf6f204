#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "journal/proof.hpp"
#include "journal/transaction.hpp"
#include "journal/witness.hpp"

namespace seckill {

struct Stores;

/// MySQL for one thread, as far as it can be trusted. Every use of it is a transaction, and each keeps two
/// rules:
///
/// 1. It begins by proving that MySQL belongs to this Redis and has not gone back, or else throws
///    `ForeignStores` or `Unproven`.
/// 2. It returns only when there is a second copy of all that it wrote or could have read: in Redis's
/// journal, or
///    while Redis is away, in this process's memory. So nobody is told what a restore could take away.
class Records final : public Reader {
public:
    /// Returns whether to commit. It is run again after a deadlock.
    using Work = std::function<bool(Transaction&)>;

    Records(Stores& stores, const MySqlOptions& options, Witness witness)
        : stores_{stores}, connection_{options}, witness_{std::move(witness)} {}

    [[nodiscard]] const MySqlOptions& options() const override { return connection_.options(); }
    /// A transaction of its own, unless one is running.
    void query(const Sql& sql, const std::function<void(Row)>& visit) override;

    void transact(const Work& work) { run(Purpose::change, work); }
    /// Several readings for the price of one proof. In a snapshot they all see the same moment.
    void read(const std::function<void()>& work);
    void snapshot(const std::function<void()>& work);
    /// The one transaction that runs while MySQL is not whole, to replay the journal through `head`. It does
    /// not run unless a loss is recorded.
    void recover(const std::function<bool(Transaction&, const Position& head)>& work);

    /// `restoring`, `recovering` or `held`; nothing if all is well. It does not throw for any of them.
    std::optional<LossState> open_loss();
    /// As of the last transaction.
    [[nodiscard]] bool on_hold() const { return on_hold_; }
    /// Likewise. It rises each time that MySQL goes back.
    [[nodiscard]] std::int64_t history() const { return history_; }
    /// As the last transaction found it; nothing if Redis was away.
    [[nodiscard]] const std::optional<JournalHead>& head() const { return head_; }
    /// From now on, every transaction throws `OnHold` during a hold.
    void pause_during_holds() { pauses_in_hold_ = true; }

    [[nodiscard]] MySql& connection() { return connection_; }

    /// For work of several transactions, where each builds on the ones before. While this lives, a
    /// transaction throws `WentBack` if MySQL has gone back since the first, even if it has been recovered
    /// since.
    class SameHistory {
    public:
        explicit SameHistory(Records& records) : records_{records} { ++records_.history_keepers_; }
        SameHistory(const SameHistory&) = delete;
        ~SameHistory() {
            if (--records_.history_keepers_ == 0) records_.kept_history_.reset();
        }

    private:
        Records& records_;
    };

private:
    friend class Transaction;

    enum class Purpose : std::uint8_t { read, snapshot, change, recover };

    void run(Purpose purpose, const Work& work);
    void read_head(Purpose purpose);
    [[nodiscard]] bool is_of_this_installation(const Proof& proof) const;
    [[nodiscard]] bool allows(Purpose purpose, const Proof& proof) const;
    [[noreturn]] void refuse(const Proof& proof);

    void journal_through(const Position& latest, std::optional<Stretch> own = {});
    Stretch read_stretch(const Position& after, const Position& latest);

    Stores& stores_;
    MySql connection_;
    Witness witness_;
    std::optional<JournalHead> head_;
    Clock::time_point redis_is_away_until_ = Clock::time_point::min();
    bool on_hold_ = false;
    std::int64_t history_ = 0;
    bool pauses_in_hold_ = false;
    int history_keepers_ = 0;
    std::optional<std::int64_t> kept_history_;
};

}  // namespace seckill
