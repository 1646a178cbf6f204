#include "keeper/recovery.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "base/log.hpp"
#include "buyers/erased_list.hpp"
#include "journal/replay.hpp"
#include "journal/sale_writes.hpp"
#include "keeper/closed_sale.hpp"
#include "keeper/gap.hpp"
#include "keeper/later_backup.hpp"
#include "keeper_sql.hpp"
#include "login/bans.hpp"
#include "orders/takings.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

/// Brings back what one loss took, in one transaction. Nothing else uses MySQL meanwhile.
class Restoration {
public:
    Restoration(Stores& stores, Transaction& transaction) : stores_{stores}, transaction_{transaction} {}

    /// False if another keeper has just done it.
    bool run(const Position& head) {
        if (!lock_loss(head)) return false;
        replay_journal_and_remembered_changes();
        missing_ =
            std::max<std::int64_t>(lost_.step - kept_.step - std::ssize(steps_), histories_part_ ? 1 : 0);
        if (lost_stored_orders() && !retired_with_more_orders_.empty()) {
            log::error("orders_of_retired_sales_lost",
                       {{"sales", fmt::to_string(fmt::join(retired_with_more_orders_, ","))}});
            note_uncounted_loss();
        }

        // The counters jump past everything that was lost, so that no number gets a second meaning.
        write(statement(sql::skip_lost_numbers, lost_.number, lost_.step, lost_.sequence, lost_.line_sequence,
                        lost_.last_sale));
        give_up_ids_through(SaleId{lost_.last_sale});
        if (journal_may_lack_its_end(stores_.redis)) allow_for_a_lost_end();
        close_lost_sales();
        if (missing_ > 0) record_outcome();  // So that in the journal the hold begins before what follows.
        const bool has_gap = missing_ > 0 || replayed_a_hold_;
        buyers::erase_again(stores_, transaction_);
        if (has_gap) login::take_bans_from_redis(stores_, transaction_);
        if (has_gap) mend_sales_after_gap(stores_, transaction_, replayed_orders_);
        correct_takings(has_gap);
        correct_stocks();
        if (missing_ > 0 || lost_.has_news_since(kept_)) ask_for_what_only_redis_has();
        // That step may have found a loss that `has_gap` does not know of.
        if (has_gap || missing_ > 0) assume_sales_were_opened(stores_, transaction_);

        record_outcome();
        log::warn(missing_ == 0 ? "records_restored" : "recovery_hold",
                  {{"restored", restored_}, {"missing", missing_}});
        return true;
    }

private:
    void write(const Sql& sql) { transaction_.write(Unjournalled::recomputed, sql); }

    void record_outcome() {
        const auto state = missing_ == 0 ? LossState::restored : LossState::held;
        transaction_.write(
            {"seckill_loss", statement("id = ?", id_)},
            statement(sql::finish_loss, state, restored_, missing_, lost_.number, lost_.last_sale, id_));
    }

    /// The journal tells neither how many changes are gone nor which numbers they took. So the counters leave
    /// more room than the minutes between two of Redis's snapshots can fill.
    void allow_for_a_lost_end() {
        constexpr std::int64_t most_events = 1'000'000'000;
        constexpr std::int64_t most_sales = 100'000;
        log::error("journal_may_lack_its_end", {{"cause",
                                                 "Redis restarted or failed over, does not vouch for its "
                                                 "last writes, and no gateway remembers them"}});
        note_uncounted_loss();
        const SaleId last{lost_.last_sale + most_sales};
        write(statement(sql::skip_lost_numbers, lost_.number + most_events, 0, lost_.sequence + most_events,
                        lost_.line_sequence + most_events, last));
        give_up_ids_through(last);
    }

    void note_uncounted_loss() { missing_ = std::max<std::int64_t>(missing_, 1); }

    bool lock_loss(const Position& head) {
        transaction_.query(statement(sql::lock_new_loss), [this](Row row) {
            row.read(id_, kept_.number, kept_.step, kept_.sequence, kept_.last_sale, kept_.line_sequence,
                     lost_.number, lost_.step, lost_.sequence, lost_.line_sequence, lost_.last_sale,
                     recovered_through_);
        });
        histories_part_ = lost_.number <= kept_.number;
        // A change may have reached the journal between the noticing of the loss and the seal.
        for (const auto figure : {&Position::number, &Position::step, &Position::sequence,
                                  &Position::line_sequence, &Position::last_sale})
            lost_.*figure = std::max(lost_.*figure, head.*figure);
        return id_ != 0;
    }

    /// Usually that is the last change that MySQL kept. But a process that was cut off from Redis may have
    /// written on after MySQL went back, and then the two histories part earlier.
    std::int64_t last_common_change() {
        auto common = kept_.number;
        while (const auto entry = last_entry_through(stores_.redis, common)) {
            const auto& position = entry->position;
            const auto token =
                transaction_.value(statement(sql::token_of_change, position.number)).value_or(0);
            if (position.number <= recovered_through_ || token == 0 || token == position.token) break;
            common = position.number - 1;
        }
        return common;
    }

    void replay_journal_and_remembered_changes() {
        for (const auto& packed : transaction_.column<std::string>(statement(sql::remembered_changes)))
            remembered_.push_back(unpack_journal_entry(packed));
        auto first = last_common_change() + 1;
        histories_part_ = histories_part_ || first <= kept_.number;
        for (std::int64_t skip = 0;;) {
            const auto entries = read_journal(stores_.redis, first, lost_.number, skip);
            if (entries.empty()) break;
            for (const auto& entry : entries) {
                skip = entry.position.number == first ? skip + 1 : 1;
                first = entry.position.number;
                replay_dropped_before(first);
                replay(entry);
            }
        }
        for (const auto& entry : passed_over_) replay_remembered(entry);
        for (const auto& entry : remembered_) replay_remembered(entry);
        write(statement(sql::forget_remembered_changes));
    }

    /// A remembered change that the journal has dropped goes in its turn, or it would undo the later ones.
    void replay_dropped_before(std::int64_t number) {
        for (; !remembered_.empty() && remembered_.front().position.number < number;
             remembered_.pop_front()) {
            if (is_unclaimed(remembered_.front().position.number)) {
                replay_remembered(remembered_.front());
            } else {
                passed_over_.push_back(std::move(remembered_.front()));
            }
        }
    }

    /// Neither MySQL nor anything that has been replayed has a change with this number.
    bool is_unclaimed(std::int64_t number) { return number > kept_.number && tokens_[number] == 0; }

    /// It goes back among MySQL's changes too, from where it reaches the journal at last.
    void replay_remembered(const JournalEntry& entry) {
        const auto& [database, number, token, step, sequence, line_sequence, last_sale] = entry.position;
        const auto in_mysql = transaction_.value(statement(sql::token_of_change, number));
        if (in_mysql == token || tokens_[number] == token) return;
        if (is_unclaimed(number)) {
            write(statement(sql::restore_remembered_change, database, number, token, step, sequence,
                            line_sequence, last_sale, entry.body));
        } else {
            histories_part_ = true;
        }
        replay(entry);
    }

    void replay(const JournalEntry& entry) {
        tokens_[entry.position.number] = entry.position.token;
        try {
            apply(read_changes(entry.body), entry.position);
        } catch (const std::exception& error) {
            const auto* const of_mysql = dynamic_cast<const MySqlError*>(&error);
            if (of_mysql != nullptr && !of_mysql->refuses_row()) throw;
            // MySQL's own message may quote the entry.
            const auto cause = of_mysql != nullptr
                                   ? fmt::format("MySQL refuses it with error {}", of_mysql->code())
                                   : error.what();
            log::error("change_not_restored", {{"change", entry.position.number}, {"cause", cause}});
            return;
        }
        ++restored_;
        if (entry.position.step > kept_.step) steps_.insert(entry.position.step);
    }

    void apply(Changes changes, const Position& position) {
        later_backup_.carry_over(changes, kept_.number);
        for (const auto& row : changes.rows) {
            if (row.table == "seckill_loss" && row.number("missing") != 0) replayed_a_hold_ = true;
            if (const auto sale = row.number("voucher_id")) replayed_sales_.insert(SaleId{*sale});
            if (row.table == "tb_voucher_order") replayed_orders_.insert(OrderId{row.number("id").value()});
        }
        const auto retiring = sales_retired_by(changes.rows);
        try {
            replay_.apply(changes, position);
        } catch (const MySqlError& error) {
            if (!error.duplicate_key()) throw;
            replayed_sales_.merge(displace_earlier_orders_of_buyers(transaction_, changes));
            replay_.apply(changes, position);
        }
        replayed_order_events_ += count_events(changes.events, Feed::orders);
        // A retired sale has no keys from which its orders could come back. Only at this moment does its
        // stock tell how many there were, since later changes of the stock are not journalled.
        for (const auto id : retiring) {
            const auto sale = find_sale(transaction_, id);
            if (sale && sale->total - count_live(transaction_, *sale) > sale->stock)
                retired_with_more_orders_.insert(id);
        }
    }

    std::vector<SaleId> sales_retired_by(const std::vector<RowImage>& rows) {
        std::vector<SaleId> ids;
        for (const auto& row : rows) {
            if (row.table != "seckill_sale" || row.number("retired") != 1) continue;
            const SaleId id{row.number("voucher_id").value()};
            if (const auto before = find_sale(transaction_, id); !before || !before->retired)
                ids.push_back(id);
        }
        return ids;
    }

    /// Storing an order is not journalled, but it has an event.
    [[nodiscard]] bool lost_stored_orders() const {
        return lost_.sequence - kept_.sequence > replayed_order_events_;
    }

    void correct_stocks() {
        for (const auto id : replayed_sales_) {
            const auto sale = lock_sale(transaction_, id);
            if (!sale) continue;
            const auto stock = std::max<std::int64_t>(0, sale->total - count_live(transaction_, *sale));
            add_to_stock(transaction_, {&id, 1}, stock - sale->stock);
        }
    }

    void correct_takings(bool has_gap) {
        auto ids = replayed_sales_;
        if (has_gap) {
            for_unretired_sales(transaction_, [&](std::span<const Sale> sales) {
                for (const auto& sale : sales) ids.insert(sale.id);
            });
        }
        for (const auto id : ids) orders::TakingsChange::missing_in(transaction_, id).write(transaction_);
    }

    /// Stored orders and entries come back from their sale's keys: see `store_from_redis`.
    void ask_for_what_only_redis_has() {
        write(statement(sql::rebuild_every_sale, RebuildCause::went_back, lost_stored_orders(),
                        lost_.line_sequence > kept_.line_sequence));
        for_unretired_sales(transaction_, [&](std::span<const Sale> sales) {
            for (const auto& sale : sales) {
                if (sale.only_in_redis && !inspect(stores_.redis, sale.key_tag()).intact())
                    note_uncounted_loss();
            }
        });
    }

    /// A row that is inserted and deleted moves AUTO_INCREMENT past its id, and needs no right to alter the
    /// table.
    void give_up_ids_through(SaleId last) {
        if (number(last) > kept_.last_sale && find_vouchers(transaction_, {&last, 1}).empty())
            write(statement(sql::insert_placeholder, last).then(statement(sql::delete_placeholder, last)));
    }

    /// Their keys stay until the loss is accepted, since a later backup may have them.
    void close_lost_sales() {
        const SaleId last{lost_.last_sale};
        for (const auto key_tag : listed_sales(stores_.redis)) {
            if (number(key_tag.sale) <= kept_.last_sale || key_tag.sale > last ||
                find_sale(transaction_, key_tag.sale))
                continue;
            const auto live = inspect(stores_.redis, key_tag);
            ClosedSale{stores_.redis, key_tag, live.beside_hmdp, stores_.environment.random_hex(16),
                       live.history}
                .touch();
        }
    }

    Stores& stores_;
    Transaction& transaction_;
    Replay replay_{transaction_};
    LaterBackup later_backup_{stores_, transaction_};

    std::int64_t id_ = 0;
    Position kept_;
    Position lost_;
    /// The last change that an earlier loss has dealt with.
    std::int64_t recovered_through_ = 0;
    bool histories_part_ = false;

    /// The changes that processes remembered: those whose turn is yet to come, and those whose number another
    /// change may have, which go after the journal.
    std::deque<JournalEntry> remembered_;
    std::vector<JournalEntry> passed_over_;

    /// Of what has been replayed.
    std::map<std::int64_t, std::int64_t> tokens_;
    std::set<std::int64_t> steps_;
    std::set<SaleId> replayed_sales_;
    std::set<SaleId> retired_with_more_orders_;
    std::set<OrderId> replayed_orders_;
    std::int64_t replayed_order_events_ = 0;
    bool replayed_a_hold_ = false;
    std::int64_t restored_ = 0;
    std::int64_t missing_ = 0;
};

bool is_whole(Stores& stores) try {
    stores.transact([](Transaction&) { return false; });
    return true;
} catch (const WentBack&) {
    return false;
}

}  // namespace

bool recover(Stores& stores) {
    if (is_whole(stores)) return true;
    if (stores.mysql.open_loss() != LossState::recovering ||
        !stores.mysql.connection().value(statement(sql::loss_is_due)))
        return false;

    seal_journal(stores.redis);
    try {
        stores.mysql.recover([&](Transaction& transaction, const Position& head) {
            return Restoration{stores, transaction}.run(head);
        });
    } catch (const WentBack& went_back) {
        log::info("recovery_overtaken", {{"cause", went_back.what()}});
    } catch (const MySqlError& error) {
        if (!error.lock_wait_timeout()) throw;  // Otherwise another process is at it, and has much to replay.
    }
    return is_whole(stores);
}

}  // namespace seckill::keeper
