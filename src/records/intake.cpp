#include "records/intake.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "records/events.hpp"
#include "records_sql.hpp"

namespace seckill::records {
namespace {

using domain::Win;

std::vector<Win> select_wins(Connection& mysql, const Sql& query) {
    std::vector<Win> found;
    mysql.query(query, [&](Row row) {
        auto& win = found.emplace_back();
        row.read(win.sale, win.buyer, win.order);
    });
    return found;
}

/// One try at storing a batch, inside a transaction.
class IntakeAttempt {
public:
    IntakeAttempt(Connection& mysql, std::span<const Win> wins) : mysql_{mysql}, wins_{wins} {
        for (const auto& win : wins) sales_.insert(win.sale);
        mysql_.column<domain::SaleId>(statement(sql::lock_sales, sales_));
        mysql_.query(statement(sql::intake_terms, sales_), [this](Row row) { read_terms(row); });
    }

    domain::Intake run() {
        auto intake = insert_unseen();
        if (!intake) intake = insert_checked();
        lower_stock(intake->accepted);
        if (!intake->to_rebuild.empty()) mysql_.execute(statement(sql::request_rebuilds, intake->to_rebuild));
        append_events(mysql_, intake->accepted, domain::OrderState::unpaid, domain::by_system);
        reject(intake->rejected);
        return std::move(*intake);
    }

private:
    void read_terms(Row row) {
        domain::SaleId sale{};
        domain::Ledger::Room room;
        std::optional<std::chrono::seconds> pay_within;
        std::optional<std::int64_t> pay_value;
        domain::Instant now;
        row.read(sale, room.stock, room.generation, pay_within, pay_value, now);
        ledger_.sales[sale] = room;
        terms_[sale] =
            statement("?,?,?", sale, pay_value, pay_within ? std::optional{now + *pay_within} : std::nullopt);
    }

    /// Nearly every batch is new, and then the unique indexes are all the checking it needs.
    std::optional<domain::Intake> insert_unseen() {
        const auto [lowest, highest] = std::ranges::minmax(wins_, {}, &Win::order);
        if (mysql_.value(statement(sql::any_rejected_between, lowest.order, highest.order)))
            return std::nullopt;
        auto intake = plan_intake(wins_, ledger_);
        if (!intake.rejected.empty()) return std::nullopt;
        try {
            insert(intake.accepted);
        } catch (const Error& error) {
            if (error.duplicate_key()) return std::nullopt;
            throw;
        }
        return intake;
    }

    domain::Intake insert_checked() {
        const auto ids = wins_ | std::views::transform(&Win::order);
        ledger_.stored = select_wins(mysql_, statement(sql::stored_with_ids, ids));
        ledger_.rejected = select_wins(mysql_, statement(sql::rejected_with_ids, ids));
        ledger_.live = select_wins(
            mysql_, statement(sql::live_of_buyers, wins_ | std::views::transform(&Win::buyer), sales_));
        auto intake = plan_intake(wins_, ledger_);
        insert(intake.accepted);
        return intake;
    }

    void insert(std::span<const Win> wins) {
        if (wins.empty()) return;
        const auto row_of = [this](const Win& win) {
            return std::tie(win.order, win.buyer, terms_.at(win.sale));
        };
        mysql_.execute(statement(sql::insert_orders, wins | std::views::transform(row_of)));
    }

    /// One statement for all sales that sold the same number.
    void lower_stock(std::span<const Win> accepted) {
        std::map<domain::SaleId, std::int64_t> sold;
        for (const auto& win : accepted) ++sold[win.sale];
        std::map<std::int64_t, std::vector<domain::SaleId>> alike;
        for (const auto& [sale, units] : sold) alike[units].push_back(sale);
        for (const auto& [units, sales] : alike) mysql_.execute(statement(sql::add_to_stock, -units, sales));
    }

    void reject(std::span<const domain::Rejection> rejections) {
        if (rejections.empty()) return;
        const auto row_of = [](const domain::Rejection& one) {
            return std::tie(one.win.order, one.win.buyer, one.win.sale, one.reason);
        };
        mysql_.execute(statement(sql::insert_rejections, rejections | std::views::transform(row_of)));
        std::vector<Win> wins;
        for (const auto& rejection : rejections) wins.push_back(rejection.win);
        append_events(mysql_, wins, domain::OrderState::rejected, domain::by_system);
    }

    Connection& mysql_;
    std::span<const Win> wins_;
    std::set<domain::SaleId> sales_;
    domain::Ledger ledger_;
    /// The columns that all of a sale's new orders share.
    std::map<domain::SaleId, Sql> terms_;
};

}  // namespace

domain::Intake take_in(Connection& mysql, std::span<const Win> wins) {
    domain::Intake intake;
    if (wins.empty()) return intake;
    mysql.transact([&] {
        intake = IntakeAttempt{mysql, wins}.run();
        return true;
    });
    return intake;
}

std::vector<Win> without_row(Connection& mysql, domain::SaleId sale,
                             std::span<const domain::Holder> holders) {
    if (holders.empty()) return {};
    const auto ids = holders | std::views::transform(&domain::Holder::order);
    auto stored = select_wins(mysql, statement(sql::stored_with_ids, ids));
    std::ranges::sort(stored, {}, &Win::order);
    std::vector<Win> missing;
    for (const auto& [buyer, order] : holders) {
        const Win win{.sale = sale, .buyer = buyer, .order = order};
        const auto row = std::ranges::lower_bound(stored, order, {}, &Win::order);
        if (row == stored.end() || *row != win) missing.push_back(win);
    }
    return missing;
}

}  // namespace seckill::records
