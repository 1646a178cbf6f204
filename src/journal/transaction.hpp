#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "journal/entry.hpp"
#include "journal/journal.hpp"
#include "store/mysql/connection.hpp"

namespace seckill {

class Records;

/// Why a write needs no entry in the journal.
enum class Unjournalled : std::uint8_t {
    redis_has_it,      ///< A win or an entry. A rush of them would push the payments out of the journal.
    recomputed,        ///< A recovery works it out again, as it does a stock.
    harmless_to_lose,  ///< A lock, a turn, or the pruning of old rows.
};

/// The only way to change MySQL. Nobody has one before MySQL has been proved whole, it knows of a hold, and
/// each write must say what the journal is to keep of it. `Stores::transact` makes one.
class Transaction final : public Reader {
public:
    [[nodiscard]] const MySqlOptions& options() const override { return connection_.options(); }
    void query(const Sql& sql, const std::function<void(Row)>& visit) override {
        connection_.query(sql, visit);
    }

    /// MySQL lost changes that could not be brought back, and nobody has accepted that yet.
    [[nodiscard]] bool on_hold() const;

    // Each of these returns how many rows were changed.

    /// The journal gets `rows` as they stand at the commit.
    std::int64_t write(Rows rows, const Sql& sql);
    /// For an insertion that gives every column its value, which saves reading the rows back.
    std::int64_t write(std::vector<RowImage> inserted, const Sql& sql);
    /// The journal gets the three rows of each sale.
    std::int64_t write(std::span<const SaleId> sales, const Sql& sql);
    std::int64_t write(SaleId sale, const Sql& sql) { return write({&sale, 1}, sql); }
    std::int64_t write(Unjournalled reason, const Sql& sql);

    /// For a row that many transactions add to, and that a recovery works out again. The write travels with
    /// the commit, so it makes none of them wait longer, and a process that freezes cannot hold the row.
    void write_at_commit(const Sql& sql);

    /// `step` runs once MySQL has confirmed the commit, and must not throw.
    void after_commit(std::function<void()> step) { after_commit_.push_back(std::move(step)); }

    /// The id that MySQL gave to the first row of the last write.
    [[nodiscard]] std::int64_t insert_id() const { return connection_.insert_id(); }
    /// Inserts rows into a table whose key `id` MySQL counts out, and journals them.
    void insert_numbered(std::string_view table, const Sql& sql);
    /// The same for `tb_voucher`, where the journal gets the three rows of each sale. Returns the ids.
    std::vector<SaleId> insert_vouchers(const Sql& sql);
    void remove(Removal removal);

    /// Events get their numbers at the commit. Like ones may be added to the last row.
    [[nodiscard]] std::vector<EventRow>& events() { return unwritten_.events; }
    /// The state of this order changes; see `newest_changed_order`.
    void note_changed_order(OrderId order) { newest_order_ = std::max(newest_order_, order); }

    /// A transaction that changes many rows calls this now and then, once those so far are final. One entry
    /// for all of them would not fit MySQL's `max_allowed_packet`.
    void end_entry();
    /// Advances MySQL's position even if nothing else is written.
    void beat() { changed_ = true; }

    /// Call it before Redis is changed on the strength of what this transaction has read. Whoever committed
    /// that may have died before journalling it, and Redis must not get ahead of the journal.
    void journal_what_it_read();

private:
    friend class Records;

    /// What the next entry of the journal will be made from.
    struct Unwritten {
        std::set<SaleId> sales;
        std::vector<RowImage> inserted;
        std::vector<Rows> rows;
        std::vector<Removal> removals;
        std::vector<EventRow> events;
    };

    /// One change, ready to be numbered.
    struct Change {
        std::optional<std::string> entry;
        std::vector<EventRow> events;
        SaleId last_sale{};
    };

    Transaction(Records& records, std::int64_t database);

    [[nodiscard]] bool has_changes() const {
        return changed_ || !changes_.empty() || !unwritten_.events.empty();
    }
    /// Returns its last change.
    Stretch commit();
    std::vector<std::int64_t> insert_and_number(const Sql& sql);
    Sql numbering_of(const Change& change);

    Records& records_;
    MySql& connection_;
    std::int64_t database_;
    Unwritten unwritten_;
    std::vector<Change> changes_;
    std::vector<Sql> at_commit_;
    std::vector<std::function<void()>> after_commit_;
    OrderId newest_order_{};
    bool changed_ = false;
};

}  // namespace seckill
