#include "orders/takings.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "orders/rows.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// Every zone's midnight is at the beginning of a quarter of an hour.
constexpr std::int64_t all_time = 0;
constexpr std::int64_t one_second = 1;
constexpr std::int64_t quarter_hour = 900;

Takings read_takings(Row& row) {
    Takings takings;
    row.read(takings.paid_units, takings.paid_value, takings.refunded_units, takings.refunded_value);
    return takings;
}

/// The sums that cover the filter's period exactly.
Sql sums_of_period(const TakingsFilter& filter) {
    constexpr std::int64_t far_future = quarter_hour << 32U;
    const auto second_of = [](Instant time) {
        return std::max<std::int64_t>(
            0, std::chrono::ceil<std::chrono::seconds>(time.time_since_epoch()).count());
    };
    const auto from = filter.from ? second_of(*filter.from) : 0;
    const auto to = filter.to ? second_of(*filter.to) : far_future;
    const auto quarters_from = std::min((from + quarter_hour - 1) / quarter_hour * quarter_hour, to);
    const auto quarters_to = std::max(to / quarter_hour * quarter_hour, quarters_from);
    return statement(sql::sums_of_period, from, quarters_from, quarters_to, to);
}

template <typename Group>
std::map<Group, Takings> select_takings(Reader& mysql, std::string_view group, const Sql& sales,
                                        const Sql& sums) {
    std::map<Group, Takings> found;
    mysql.query(statement(sql::select_takings, Sql{std::string{group}}, sales, sums), [&](Row row) {
        Group key{};
        row.read(key);
        if (const auto takings = read_takings(row); takings != Takings{}) found[key] = takings;
    });
    return found;
}

Sql sales_of(const TakingsFilter& filter) {
    return statement(sql::sales_of_takings, filter.sale, filter.campaign);
}

}  // namespace

void TakingsChange::add(SaleId sale, const Movement& movement) {
    const auto second = movement.time.time_since_epoch().count();
    sums_[{sale, all_time, 0}] += movement.takings;
    sums_[{sale, one_second, second}] += movement.takings;
    sums_[{sale, quarter_hour, second / quarter_hour * quarter_hour}] += movement.takings;
}

void TakingsChange::add(const Order& order) {
    for (const auto& movement : movements_of(order)) add(order.sale, movement);
}

void TakingsChange::subtract(const Order& order) {
    for (const auto& [time, takings] : movements_of(order)) add(order.sale, {time, -takings});
}

TakingsChange TakingsChange::missing_in(Reader& mysql, SaleId sale) {
    TakingsChange missing;
    for (Filter paid{.sale = sale, .paid_from = Instant{}, .limit = 5000};;) {
        const auto page = find_stored(mysql, paid);
        for (const auto& order : page) missing.add(order);
        if (page.size() < paid.limit) break;
        paid.after = page.back().id;
    }
    mysql.query(statement(sql::sums_of_sale, sale), [&](Row row) {
        std::int64_t span = 0;
        std::int64_t begins = 0;
        row.read(span, begins);
        missing.sums_[{sale, span, begins}] += -read_takings(row);
    });
    return missing;
}

Takings TakingsChange::total() const {
    Takings total;
    for (const auto& [key, takings] : sums_) {
        if (std::get<1>(key) == all_time) total += takings;
    }
    return total;
}

bool TakingsChange::empty() const {
    return std::ranges::all_of(sums_, [](const auto& sum) { return sum.second == Takings{}; });
}

void TakingsChange::write(Transaction& transaction) const {
    constexpr std::size_t rows_in_a_statement = 5000;
    std::vector<Sql> rows;
    for (const auto& [key, sum] : sums_) {
        if (sum == Takings{}) continue;
        if (rows.size() == rows_in_a_statement)
            transaction.write_at_commit(statement(sql::add_takings, std::exchange(rows, {})));
        rows.push_back(statement("?", std::tuple_cat(key, std::tie(sum.paid_units, sum.paid_value,
                                                                   sum.refunded_units, sum.refunded_value))));
    }
    if (!rows.empty()) transaction.write_at_commit(statement(sql::add_takings, rows));
}

bool recount_takings(Stores& stores, SaleId sale) {
    const Records::SameHistory same_history{stores.mysql};
    TakingsChange missing;
    std::optional<std::int64_t> recounts;
    stores.mysql.snapshot([&] {
        recounts = stores.mysql.value(statement(sql::takings_recounts, sale));
        missing = TakingsChange::missing_in(stores.mysql, sale);
    });
    if (missing.empty()) return false;
    stores.transact([&](Transaction& transaction) {
        // Of two recounts that found the same difference, only one may add it.
        if (transaction.write(Unjournalled::recomputed, statement(sql::count_recount, sale, recounts)) == 0)
            return false;
        missing.write(transaction);
        return true;
    });
    return true;
}

std::map<SaleId, Takings> takings_by_sale(Reader& mysql, const TakingsFilter& filter) {
    return select_takings<SaleId>(
        mysql, "t.voucher_id", sales_of(filter),
        filter.from || filter.to ? sums_of_period(filter) : statement("t.span = ?", all_time));
}

std::map<std::chrono::sys_days, Takings> takings_by_day(Reader& mysql, const TakingsFilter& filter) {
    std::map<std::chrono::sys_days, Takings> days;
    for (const auto& [begins, takings] :
         select_takings<std::int64_t>(mysql, "t.begins", sales_of(filter), sums_of_period(filter))) {
        const auto on_the_wall = mysql.options().zone.to_wall_clock(Instant{std::chrono::seconds{begins}});
        days[std::chrono::floor<std::chrono::days>(on_the_wall)] += takings;
    }
    return days;
}

std::map<SaleId, Takings> takings_of_sales(Reader& mysql, std::span<const SaleId> sales) {
    return select_takings<SaleId>(mysql, "t.voucher_id", statement("t.voucher_id IN (?)", sales),
                                  statement("t.span = ?", all_time));
}

}  // namespace seckill::orders
