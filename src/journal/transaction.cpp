#include "journal/transaction.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <utility>

#include "journal/stores.hpp"
#include "journal_sql.hpp"

namespace seckill {

Transaction::Transaction(Records& records, std::int64_t database)
    : records_{records}, connection_{records.connection()}, database_{database} {}

bool Transaction::on_hold() const {
    return records_.on_hold();
}

std::int64_t Transaction::write(Unjournalled /*reason*/, const Sql& sql) {
    assert(connection_.in_transaction());
    const auto rows = connection_.execute(sql);
    changed_ = changed_ || rows > 0;
    return rows;
}

std::int64_t Transaction::write(Rows rows, const Sql& sql) {
    const auto count = write(Unjournalled{}, sql);
    if (count > 0) unwritten_.rows.push_back(std::move(rows));
    return count;
}

std::int64_t Transaction::write(std::vector<RowImage> inserted, const Sql& sql) {
    const auto count = write(Unjournalled{}, sql);
    assert(count == std::ssize(inserted));
    std::ranges::move(inserted, std::back_inserter(unwritten_.inserted));
    return count;
}

std::int64_t Transaction::write(std::span<const SaleId> sales, const Sql& sql) {
    const auto count = write(Unjournalled{}, sql);
    if (count > 0) unwritten_.sales.insert(sales.begin(), sales.end());
    return count;
}

void Transaction::write_at_commit(const Sql& sql) {
    at_commit_.push_back(sql);
    changed_ = true;
}

/// MySQL sets the ids of all rows aside at once when a statement lists them, and tells the first.
std::vector<std::int64_t> Transaction::insert_and_number(const Sql& sql) {
    const auto count = write(Unjournalled{}, sql);
    const auto first = insert_id();
    const auto step = count > 1 ? value(statement(sql::step_of_ids)).value() : 1;
    std::vector<std::int64_t> ids;
    ids.reserve(count);
    for (std::int64_t row = 0; row < count; ++row) ids.push_back(first + row * step);
    return ids;
}

void Transaction::insert_numbered(std::string_view table, const Sql& sql) {
    unwritten_.rows.push_back({table, statement("id IN (?)", insert_and_number(sql))});
}

std::vector<SaleId> Transaction::insert_vouchers(const Sql& sql) {
    std::vector<SaleId> ids;
    for (const auto id : insert_and_number(sql)) ids.push_back(SaleId{id});
    unwritten_.sales.insert(ids.begin(), ids.end());
    return ids;
}

void Transaction::remove(Removal removal) {
    write(Unjournalled{}, statement(sql::remove_rows, Sql{removal.table}, Sql{removal.column}, removal.ids));
    changed_ = true;
    unwritten_.removals.push_back(std::move(removal));
}

void Transaction::end_entry() {
    auto [sales, inserted, rows, removals, events] = std::exchange(unwritten_, {});
    Change change;
    if (!sales.empty()) {
        change.last_sale = *sales.rbegin();
        rows.insert(rows.begin(), {{"tb_voucher", statement("id IN (?)", sales)},
                                   {"tb_seckill_voucher", statement("voucher_id IN (?)", sales)},
                                   {"seckill_sale", statement("voucher_id IN (?)", sales)}});
    }
    if (!inserted.empty() || !rows.empty() || !removals.empty())
        change.entry =
            write_changes(*this, records_.stores_.environment.now(), inserted, rows, events, removals);
    change.events = std::move(events);
    if (change.entry || !change.events.empty()) changes_.push_back(std::move(change));
}

void Transaction::journal_what_it_read() {
    Position latest;
    query(statement(sql::latest_changes, 1), [&](Row row) { latest = read_position(row); });
    records_.journal_through(latest);
}

Sql Transaction::numbering_of(const Change& change) {
    const auto& [entry, events, last_sale] = change;
    auto statements = statement(sql::count_change, entry.has_value(), count_events(events, Feed::orders),
                                count_events(events, Feed::line), last_sale);
    for (const auto& insertion : insert_events(events, {"last_sequence"}, {"line_sequence"}, std::nullopt))
        statements.then(insertion);
    const auto token = records_.stores_.environment.random_number();
    return statements.then(statement(sql::insert_change, database_, token, entry));
}

Stretch Transaction::commit() {
    end_entry();
    const bool is_told = !changes_.empty();
    if (changes_.empty()) changes_.emplace_back();
    for (const auto& change : std::span{changes_}.first(changes_.size() - 1))
        connection_.execute(numbering_of(change));

    // Only a recount has more to write than one round trip should carry.
    constexpr std::size_t bytes_in_a_round_trip = 1U << 20U;
    auto last = numbering_of(changes_.back());
    for (const auto& sql : at_commit_) {
        if (last.then(sql).text.size() > bytes_in_a_round_trip) connection_.execute(std::exchange(last, {}));
    }

    auto& may_have_changed = records_.stores_.may_have_changed;
    const bool before = std::exchange(may_have_changed, may_have_changed || is_told);
    std::vector<Position> newest_first;
    try {
        connection_.end_after(last.then(statement(sql::latest_changes, 2)), MySql::Ending::commit,
                              [&](Row row) { newest_first.push_back(read_position(row)); });
    } catch (const MySqlError& error) {
        if (!error.outage()) may_have_changed = before;
        throw;
    }
    for (const auto& step : after_commit_) step();

    Stretch stretch{
        .after = newest_first.at(1), .through = newest_first.at(0), .newest_order = newest_order_};
    if (auto& entry = changes_.back().entry) stretch.entries.push_back({stretch.through, std::move(*entry)});
    assert(stretch.through.number > stretch.after.number && stretch.through.step >= stretch.after.step);
    return stretch;
}

}  // namespace seckill
