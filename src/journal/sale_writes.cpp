#include "journal/sale_writes.hpp"

#include <cassert>

#include <fmt/core.h>

#include "journal_sql.hpp"

namespace seckill {
namespace {

/// `, column = value` for each of `fields` that lives in the table.
Sql assignments(Reader& mysql, const Sale& sale, Table table, std::span<const Field* const> fields) {
    Sql text;
    for (const auto* field : fields) {
        if (field->table != table) continue;
        auto value = field->visit([](const auto& each) { return statement("?", each); }, sale.terms);
        if (table == Table::hmdp_sale && sale.wall_clock) {
            const auto time = sale.terms.*std::get<Instant Terms::*>(field->member);
            value = statement(sql::write_window, mysql.options().zone.to_wall_clock(time));
        }
        text.text += fmt::format(", {} = {}", field->column, value.text);
    }
    return text;
}

Sql all_assignments(Reader& mysql, const Sale& sale, Table table) {
    std::vector<const Field*> fields;
    for (const auto& field : sale_fields()) fields.push_back(&field);
    return assignments(mysql, sale, table, fields);
}

void adopt(Transaction& transaction, const Sale& sale) {
    transaction.write(sale.id, statement(sql::adopt_sale, sale.id, sale.total, sale.wall_clock,
                                         all_assignments(transaction, sale, Table::own_sale)));
}

}  // namespace

SaleId insert_voucher(Transaction& transaction, const Terms& terms) {
    const auto values = all_assignments(transaction, {.terms = terms}, Table::voucher);
    const auto last_given = transaction.value(statement(sql::last_voucher_id)).value_or(0);
    transaction.write(SaleId{}, statement(sql::insert_voucher, Sql{"NULL"}, values));
    const auto id = transaction.insert_id();
    if (id > last_given) return SaleId{id};

    // MySQL counts on from its highest row after a restore, and MySQL 5.7 after any restart. That would
    // repeat the id of a sale that was lost or deleted.
    const SaleId unused{last_given + 1};
    transaction.write(Unjournalled::harmless_to_lose,
                      statement(sql::remove_rows, Sql{"tb_voucher"}, Sql{"id"}, id));
    transaction.write(unused, statement(sql::insert_voucher, unused, values));
    return unused;
}

void insert_sale(Transaction& transaction, SaleId id, const Terms& terms, std::int64_t stock) {
    Sale sale{.id = id,
              .terms = terms,
              .total = stock,
              .wall_clock = transaction.value(statement(sql::keeps_wall_clock)) == 1};
    transaction.write(
        id, statement(sql::insert_sale, id, stock, all_assignments(transaction, sale, Table::hmdp_sale)));
    adopt(transaction, sale);
    note_rules(transaction, sale);
}

std::optional<Sale> lock_sale(Transaction& transaction, SaleId id) {
    if (!transaction.value(statement(sql::lock_sales, id))) return std::nullopt;
    auto sale = find_sale(transaction, id);
    if (sale && !sale->adopted) {
        sale->total = sale->stock + count_live(transaction, *sale);
        sale->adopted = true;
        adopt(transaction, *sale);
    }
    return sale;
}

void lock_sales(Transaction& transaction, const std::set<SaleId>& ids) {
    transaction.value(statement(sql::lock_sales, ids));
}

void update_sale(Transaction& transaction, const Sale& sale) {
    assert(sale.target_total.value_or(0) + sale.written_off >= 0);
    transaction.write(sale.id, statement(sql::update_sale, sale.total, sale.target_total, sale.restock_number,
                                         sale.edit_number, sale.generation, sale.needs_rebuild,
                                         sale.only_in_redis, sale.retired, sale.closed_by_hand, sale.ruled,
                                         sale.drawn, sale.line_changes, sale.line_changes_ahead,
                                         sale.former_history, sale.sku_number, sale.written_off, sale.id));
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
