#include "journal/sale_writes.hpp"

#include <cassert>

#include <fmt/core.h>

#include "journal_sql.hpp"
#include "store/mysql/insertion.hpp"

namespace seckill {
namespace {

Sql value_of(Reader& mysql, const Sale& sale, const Field& field) {
    if (field.table != Table::hmdp_sale || !sale.wall_clock)
        return field.visit([](const auto& each) { return statement("?", each); }, sale.terms);
    const auto time = sale.terms.*std::get<Instant Terms::*>(field.member);
    return statement(sql::write_window, mysql.options().zone.to_wall_clock(time));
}

/// `, column = value` for each of `fields` that lives in the table.
Sql assignments(Reader& mysql, const Sale& sale, Table table, std::span<const Field* const> fields) {
    Sql text;
    for (const auto* field : fields) {
        if (field->table == table)
            text.text += fmt::format(", {} = {}", field->column, value_of(mysql, sale, *field).text);
    }
    return text;
}

/// Adds the terms that live in the table to the columns that `rows` has.
Sql insert_into(Reader& mysql, Table table, Insertion<Sale> rows) {
    for (const auto& field : sale_fields()) {
        if (field.table == table)
            rows.add_column(field.column, [&](const Sale& sale) { return value_of(mysql, sale, field); });
    }
    return statement(sql::insert_rows, Sql{std::string{names_of(table).name}}, rows.columns(), rows.rows());
}

std::vector<SaleId> ids_of(std::span<const Sale> sales) {
    std::vector<SaleId> ids;
    for (const auto& sale : sales) ids.push_back(sale.id);
    return ids;
}

/// Gives each its id.
void insert_vouchers(Transaction& transaction, std::span<Sale> sales) {
    SaleId last_given{};
    std::int64_t step = 1;
    transaction.query(statement(sql::last_voucher_id), [&](Row row) { row.read(last_given, step); });
    Insertion<Sale> rows{sales};
    const auto ids = transaction.insert_vouchers(insert_into(transaction, Table::voucher, rows));
    for (std::size_t at = 0; at < sales.size(); ++at) sales[at].id = ids.at(at);
    if (ids.front() > last_given) return;

    // MySQL counts on from its highest row after a restore, and MySQL 5.7 after any restart. That would
    // repeat the id of a sale that was lost or deleted.
    transaction.write(Unjournalled::harmless_to_lose,
                      statement(sql::remove_rows, Sql{"tb_voucher"}, Sql{"id"}, ids));
    // Where several masters share the ids out, only every so many are this one's.
    const auto shift = ((number(last_given) - number(ids.front())) / step + 1) * step;
    for (auto& sale : sales) sale.id = SaleId{number(sale.id) + shift};
    rows.add_column("id", &Sale::id);
    transaction.write(ids_of(sales), insert_into(transaction, Table::voucher, rows));
}

void adopt(Transaction& transaction, std::span<const Sale> sales) {
    Insertion<Sale> rows{sales};
    rows.add_column("voucher_id", &Sale::id);
    rows.add_column("total", &Sale::total);
    rows.add_column("wall_clock", &Sale::wall_clock);
    rows.add_column("ruled", &Sale::ruled);
    rows.add_column("drill", [](const Sale& sale) { return sale.use == Use::drill; });
    rows.add_column("demo", [](const Sale& sale) { return sale.use == Use::demo; });
    transaction.write(ids_of(sales), insert_into(transaction, Table::own_sale, rows));
}

}  // namespace

SaleId insert_voucher(Transaction& transaction, const Terms& terms) {
    Sale voucher{.terms = terms};
    insert_vouchers(transaction, {&voucher, 1});
    return voucher.id;
}

void insert_sales(Transaction& transaction, std::span<Sale> sales) {
    insert_vouchers(transaction, sales);
    const bool wall_clock = transaction.value(statement(sql::keeps_wall_clock)) == 1;
    for (auto& sale : sales) {
        sale.wall_clock = wall_clock;
        sale.ruled = first_rule(sale.terms) != nullptr;
    }
    Insertion<Sale> rows{sales};
    rows.add_column("voucher_id", &Sale::id);
    rows.add_column("stock", &Sale::total);
    transaction.write(ids_of(sales), insert_into(transaction, Table::hmdp_sale, rows));
    adopt(transaction, sales);
}

std::optional<Sale> lock_sale(Transaction& transaction, SaleId id) {
    if (!transaction.value(statement(sql::lock_sales, id))) return std::nullopt;
    auto sale = find_sale(transaction, id);
    if (sale && !sale->adopted) {
        sale->total = sale->stock + count_live(transaction, *sale);
        sale->adopted = true;
        adopt(transaction, {&*sale, 1});
    }
    return sale;
}

void lock_sales(Transaction& transaction, const std::set<SaleId>& ids) {
    transaction.value(statement(sql::lock_sales, ids));
}

void update_sale(Transaction& transaction, const Sale& sale) {
    assert(sale.target_total.value_or(0) + sale.written_off >= 0);
    transaction.write(
        sale.id,
        statement(sql::update_sale, sale.total, sale.target_total, sale.restock_number, sale.edit_number,
                  sale.generation, sale.needs_rebuild, sale.only_in_redis, sale.retired, sale.closed_by_hand,
                  sale.ruled, sale.drawn, sale.line_changes, sale.line_changes_ahead, sale.former_history,
                  sale.sku_number, sale.written_off, sale.resumed_at, sale.id));
}

void update_terms(Transaction& transaction, const Sale& sale, std::span<const Field* const> fields) {
    for (const auto table : {Table::voucher, Table::hmdp_sale, Table::own_sale}) {
        const auto changes = assignments(transaction, sale, table, fields);
        const auto& [name, alias, key] = names_of(table);
        if (!changes.text.empty())
            transaction.write(sale.id, statement(sql::update_terms, Sql{std::string{name}},
                                                 Sql{std::string{key}}, changes, sale.id));
    }
}

void note_rules(Transaction& transaction, Sale& sale) {
    if (sale.ruled || first_rule(sale.terms) == nullptr) return;
    sale.ruled = true;
    update_sale(transaction, sale);
}

void add_to_stock(Transaction& transaction, std::span<const SaleId> ids, std::int64_t units) {
    if (units != 0) transaction.write(Unjournalled::recomputed, statement(sql::add_to_stock, units, ids));
}

}  // namespace seckill
