#include "keeper/recovery.hpp"

#include <algorithm>
#include <array>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/entry.hpp"
#include "keeper/lost_wins.hpp"
#include "keeper_sql.hpp"
#include "orders/rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

/// Brings back what one loss took, in one transaction. Nothing else writes meanwhile.
class Restoration {
public:
    explicit Restoration(Stores& stores) : stores_{stores}, mysql_{stores.mysql}, replay_{stores.mysql} {}

    /// False if there is no loss to restore yet.
    bool run() {
        mysql_.query(statement(sql::lock_new_loss), [this](Row row) {
            row.read(id_, kept_.number, kept_.step, kept_.sequence, kept_.last_sale, lost_.number, lost_.step,
                     lost_.last_sale, lost_.sequence, lost_.database, settled_through_);
        });
        if (id_ == 0) return false;
        replay_journal();
        for (const auto id : replay_.sales()) {
            if (const auto sale = lock_sale(mysql_, id))
                add_to_stock(
                    mysql_, {&id, 1},
                    std::max<std::int64_t>(0, sale->total - count_live(mysql_, *sale)) - sale->stock);
        }
        check_holders_survived();
        retire_lost_sale_ids();
        const auto state = missing_ == 0 ? LossState::restored : LossState::held;
        mysql_.execute(statement(sql::rebuild_every_sale, lost_orders())
                           .then(statement(sql::finish_loss, state, restored_, missing_, id_)));
        log::warn(missing_ == 0 ? "records_restored" : "recovery_hold",
                  {{"restored", restored_}, {"missing", missing_}});
        return true;
    }

private:
    /// While Redis was away, a process that knew of no later change may have written on. Then the two
    /// histories part before the last change that MySQL kept.
    std::int64_t last_common_change() {
        constexpr std::int64_t stride = 100;
        auto common = kept_.number;
        for (auto last = kept_.number; last > settled_through_; last -= stride) {
            auto entries =
                read_journal(stores_.redis, std::max(last - stride, settled_through_) + 1, last, 0);
            for (const auto& entry : entries | std::views::reverse) {
                if (!mysql_.value(statement(sql::other_token, entry.mark.number, entry.mark.token)))
                    return common;
                common = entry.mark.number - 1;
            }
            if (entries.empty() && kept_.number - last >= 100 * stride) break;
        }
        return common;
    }

    void replay_journal() {
        auto first = last_common_change() + 1;
        const bool parted = first <= kept_.number || lost_.number <= kept_.number;
        std::set<std::int64_t> steps;
        for (std::int64_t skip = 0;;) {
            const auto entries = read_journal(stores_.redis, first, lost_.number, skip);
            if (entries.empty()) break;
            for (const auto& entry : entries) {
                skip = entry.mark.number == first ? skip + 1 : 1;
                first = entry.mark.number;
                if (entry.mark.database != lost_.database || !apply(entry)) continue;
                ++restored_;
                if (entry.mark.step > kept_.step) steps.insert(entry.mark.step);
            }
        }
        missing_ = std::max<std::int64_t>(lost_.step - kept_.step - std::ssize(steps), parted ? 1 : 0);
    }

    bool apply(const JournalEntry& entry) {
        try {
            replay_.apply(entry);
            return true;
        } catch (const std::exception& error) {
            const auto* const of_mysql = dynamic_cast<const MySqlError*>(&error);
            if (of_mysql != nullptr && !of_mysql->refuses_row()) throw;
            log::warn_always("change_not_restored",
                             {{"change", entry.mark.number},
                              {"cause", of_mysql != nullptr
                                            ? fmt::format("MySQL refuses it with error {}", of_mysql->code())
                                            : error.what()}});
            return false;
        }
    }

    [[nodiscard]] bool lost_orders() const {
        return lost_.sequence - kept_.sequence > replay_.order_events();
    }

    /// Stored orders and entries are not journalled. They come back from their sale's keys, if Redis has
    /// those.
    void check_holders_survived() {
        for_unretired_sales(mysql_, [&](std::span<const Sale> sales) {
            for (const auto& sale : sales) {
                if (sale.generation > 0 && (lost_orders() || sale.terms.wait_list) &&
                    !inspect(stores_.redis, sale.place()).consistent())
                    missing_ = std::max<std::int64_t>(missing_, 1);
            }
        });
    }

    /// A row that is inserted and deleted moves AUTO_INCREMENT past its id, and needs no right to alter the
    /// table.
    void retire_lost_sale_ids() {
        const SaleId last{lost_.last_sale};
        if (lost_.last_sale > kept_.last_sale && find_vouchers(mysql_, {&last, 1}).empty())
            mysql_.execute(
                statement(sql::insert_placeholder, last).then(statement(sql::delete_placeholder, last)));
        for (const auto place : listed_sales(stores_.redis)) {
            const auto id = place.sale;
            if (number(id) > kept_.last_sale && id <= last && !find_sale(mysql_, id))
                remove_from_redis(stores_.redis, place);
        }
    }

    Stores& stores_;
    MySql& mysql_;
    Replay replay_;
    std::int64_t id_ = 0;
    Mark kept_;
    Mark lost_;
    /// The last change that an earlier loss has dealt with.
    std::int64_t settled_through_ = 0;
    std::int64_t restored_ = 0;
    std::int64_t missing_ = 0;
};

bool is_whole(Stores& stores) {
    try {
        require_whole(stores);
        return true;
    } catch (const WentBack&) {
        return false;
    }
}

}  // namespace

std::string_view name(LossState state) {
    constexpr std::array<std::string_view, 4> names{"recovering", "held", "restored", "accepted"};
    return names.at(static_cast<std::size_t>(state));
}

bool Recovery::settled() const {
    return std::ranges::all_of(losses, [](const Loss& loss) { return loss.state >= LossState::restored; });
}

bool recover(Stores& stores) {
    if (is_whole(stores)) return true;
    bool restored = false;
    stores.mysql.transact([&] { return restored = Restoration{stores}.run(); });
    if (!restored || !is_whole(stores)) return false;
    // A hold allows no rebuild, which would do this.
    if (stores.on_hold) {
        for_unretired_sales(stores.mysql, [&](std::span<const Sale> sales) {
            for (const auto& sale : sales)
                try_and_log("sale_not_kept", [&] { store_holders(stores, sale.place(), nullptr); });
        });
    }
    return true;
}

void finish_recovery_of(Stores& stores, Place sale) {
    bool lost = false;
    stores.transact([&] {
        if (stores.mysql.value(statement(sql::is_only_in_redis, sale.sale)) != 1) return false;
        lost = !inspect(stores.redis, sale).known;
        stores.mysql.execute(lost ? statement(sql::hold_latest_loss)
                                  : statement(sql::clear_only_in_redis, sale.sale));
        return true;
    });
    if (!lost) return;
    log::warn("recovery_hold", {{"sale", sale.sale}});
    throw WentBack{"Redis lost the sale before MySQL had its orders back; see `seckill recover`"};
}

Recovery describe_recovery(MySql& mysql) {
    Recovery recovery;
    mysql.query(statement(sql::select_losses), [&](Row row) {
        auto& loss = recovery.losses.emplace_back();
        std::int64_t kept_sale = 0;
        std::int64_t lost_sale = 0;
        row.read(loss.state, loss.kept_until, loss.noticed, loss.restored, loss.missing, loss.accepted_by,
                 kept_sale, lost_sale);
        for (auto id = kept_sale + 1; loss.state == LossState::held && id <= lost_sale &&
                                      recovery.lost_sales.size() < Recovery::max_listed;
             ++id) {
            const SaleId sale{id};
            if (find_vouchers(mysql, {&sale, 1}).empty()) recovery.lost_sales.push_back(sale);
        }
    });
    if (recovery.settled()) return recovery;
    recovery.doubtful_count = mysql.value(statement(sql::count_doubtful)).value();
    for (const auto state : {OrderState::unpaid, OrderState::paid}) {
        const auto room = Recovery::max_listed - recovery.doubtful_orders.size();
        std::ranges::move(orders::find_stored(mysql, {.state = state, .newest_first = true, .limit = room}),
                          std::back_inserter(recovery.doubtful_orders));
    }
    return recovery;
}

std::optional<LossState> unsettled_loss(MySql& mysql) {
    const auto state = mysql.value(statement(sql::unsettled_loss));
    return state ? std::optional{static_cast<LossState>(*state)} : std::nullopt;
}

void accept_loss(Stores& stores, std::string_view actor) {
    stores.transact([&] {
        if (stores.mysql.execute(statement(sql::accept_losses, actor)) == 0) return false;
        stores.mysql.execute(statement(sql::clear_only_in_redis, std::optional<SaleId>{}));
        log::warn("loss_accepted", {{"by", actor}});
        return true;
    });
}

}  // namespace seckill::keeper
