#include "store/mysql/sale_rows.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

#include "base/log.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

struct TableNames {
    std::string_view name;
    std::string_view alias;
    std::string_view key;
};

const TableNames& names_of(Table table) {
    static constexpr std::array<TableNames, 3> names{{{"tb_voucher", "v", "id"},
                                                      {"tb_seckill_voucher", "s", "voucher_id"},
                                                      {"seckill_sale", "x", "voucher_id"}}};
    return names[static_cast<std::size_t>(table)];
}

/// The columns that `read_terms` reads. A sale that is not adopted yet keeps its window as a new one would.
Sql columns_of_terms(bool only_voucher) {
    Sql columns;
    for (const auto& field : sale_fields()) {
        if (only_voucher && field.table != Table::voucher) continue;
        Sql column{fmt::format("{}.{}", names_of(field.table).alias, field.column)};
        if (field.table == Table::hmdp_sale) column = statement(sql::read_window, column);
        columns.text += ", " + column.text;
    }
    return columns;
}

void read_terms(Row& row, Terms& terms, bool only_voucher) {
    for (const auto& field : sale_fields()) {
        if (!only_voucher || field.table == Table::voucher)
            field.visit([&](auto& value) { row.read(value); }, terms);
    }
}

/// `, column = value` for each of `fields` that lives in the table.
Sql assignments(MySql& mysql, const Sale& sale, Table table, std::span<const Field* const> fields) {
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

Sql all_assignments(MySql& mysql, const Sale& sale, Table table) {
    std::vector<const Field*> fields;
    for (const auto& field : sale_fields()) fields.push_back(&field);
    return assignments(mysql, sale, table, fields);
}

/// A row with a number past 2^63 is left out, so that it does not hide the others.
bool read_unless_odd(const SaleId& id, const std::function<void()>& read) {
    try {
        read();
        return true;
    } catch (const std::range_error& error) {
        log::warn("sale_unreadable", {{"sale", id}, {"cause", error.what()}});
        return false;
    }
}

std::vector<Voucher> select_vouchers(MySql& mysql, const Sql& which) {
    std::vector<Voucher> vouchers;
    mysql.query(statement(sql::select_vouchers, columns_of_terms(true), which), [&](Row row) {
        Voucher voucher;
        const bool readable = read_unless_odd(voucher.id, [&] {
            row.read(voucher.id);
            read_terms(row, voucher.terms, true);
        });
        if (readable) vouchers.push_back(std::move(voucher));
    });
    return vouchers;
}

std::vector<Sale> select_sales(MySql& mysql, const Sql& which) {
    const auto& options = mysql.options();
    std::vector<Sale> sales;
    mysql.query(statement(sql::select_sales, columns_of_terms(false), which), [&](Row row) {
        Sale sale;
        const bool readable = read_unless_odd(sale.id, [&] {
            row.read(sale.id, sale.stock, sale.total, sale.edit_number, sale.restock_number,
                     sale.target_total, sale.generation, sale.needs_rebuild, sale.retired,
                     sale.closed_by_hand, sale.adopted, sale.wall_clock, sale.ruled, sale.drawn,
                     sale.line_changes, sale.sku_number, sale.use);
            read_terms(row, sale.terms, false);
        });
        if (!readable) return;
        for (auto* time : {&sale.terms.begin, &sale.terms.end}) {
            if (sale.wall_clock) *time = options.zone.from_wall_clock(*time);
        }
        sales.push_back(std::move(sale));
    });
    return sales;
}

void adopt(MySql& mysql, const Sale& sale) {
    mysql.changes().sales.insert(sale.id);
    mysql.execute(statement(sql::adopt_sale, sale.id, sale.total, sale.wall_clock,
                            all_assignments(mysql, sale, Table::own_sale)));
}

}  // namespace

std::optional<Sale> find_sale(MySql& mysql, SaleId id) {
    const auto sales = find_sales(mysql, {&id, 1});
    return sales.empty() ? std::nullopt : std::optional{sales.front()};
}

std::vector<Sale> find_sales(MySql& mysql, std::span<const SaleId> ids) {
    return select_sales(mysql, statement(sql::sales_with_ids, ids));
}

std::vector<Sale> list_sales(MySql& mysql, const SaleFilter& filter, std::optional<SaleId> before,
                             std::size_t limit) {
    constexpr SaleId beyond_all{std::numeric_limits<std::int64_t>::max()};
    return select_sales(
        mysql, statement(sql::sales_before, before.value_or(beyond_all), filter.text,
                         parse_integer(filter.text.value_or("")), filter.campaign, filter.sku, limit));
}

std::vector<Sale> sales_of_campaign(MySql& mysql, const std::string& campaign) {
    return select_sales(mysql, statement(sql::sales_of_campaign, campaign));
}

std::vector<Sale> sales_with_lines(MySql& mysql) {
    return select_sales(mysql, statement(sql::sales_with_lines));
}

std::vector<Sale> sales_to_draw(MySql& mysql, Instant by, std::span<const SaleId> also) {
    return select_sales(mysql, statement(sql::sales_to_draw, by, also));
}

std::vector<Sale> unretired_sales_after(MySql& mysql, SaleId after, std::size_t limit) {
    return select_sales(mysql, statement(sql::unretired_sales_after, after, limit));
}

void for_unretired_sales(MySql& mysql, const std::function<void(std::span<const Sale>)>& visit) {
    constexpr std::size_t page_size = 1000;
    for (SaleId after{-1};;) {
        const auto page = unretired_sales_after(mysql, after, page_size);
        if (page.empty()) return;
        visit(page);
        after = page.back().id;
    }
}

std::vector<Voucher> find_vouchers(MySql& mysql, std::span<const SaleId> ids) {
    return select_vouchers(mysql, statement(sql::vouchers_with_ids, ids));
}

std::vector<Voucher> vouchers_of_shop(MySql& mysql, ShopId shop) {
    auto vouchers = select_vouchers(mysql, statement(sql::vouchers_of_shop, shop));
    std::ranges::reverse(vouchers);
    return vouchers;
}

std::int64_t count_live(MySql& mysql, const Sale& sale) {
    // Counting needs only an index, and adding up needs each row.
    return mysql.value(statement(sql::count_live, Sql{sale.ruled ? "SUM(quantity)" : "COUNT(*)"}, sale.id))
        .value_or(0);
}

SaleId insert_voucher(MySql& mysql, const Terms& terms) {
    const auto values = all_assignments(mysql, {.terms = terms}, Table::voucher);
    const auto last_given = mysql.value(statement(sql::last_voucher_id)).value_or(0);
    mysql.execute(statement(sql::insert_voucher, Sql{"NULL"}, values));
    // After a restart MySQL 5.7 counts on from the highest row, and so would repeat the id of a deleted sale.
    if (const auto id = mysql.insert_id(); id <= last_given) {
        mysql.execute(statement(sql::delete_row, Sql{"tb_voucher"}, Sql{"id"}, id));
        mysql.execute(statement(sql::insert_voucher, last_given + 1, values));
    }
    return *mysql.changes().sales.insert(SaleId{mysql.insert_id()}).first;
}

void insert_sale(MySql& mysql, SaleId id, const Terms& terms, std::int64_t stock) {
    Sale sale{.id = id,
              .terms = terms,
              .total = stock,
              .wall_clock = mysql.value(statement(sql::keeps_wall_clock)) == 1};
    mysql.execute(statement(sql::insert_sale, id, stock, all_assignments(mysql, sale, Table::hmdp_sale)));
    adopt(mysql, sale);
    note_rules(mysql, sale);
}

std::optional<Sale> lock_sale(MySql& mysql, SaleId id) {
    if (!mysql.value(statement(sql::lock_sales, id))) return std::nullopt;
    auto sale = find_sale(mysql, id);
    if (sale && !sale->adopted) {
        sale->total = sale->stock + count_live(mysql, *sale);
        sale->adopted = true;
        adopt(mysql, *sale);
    }
    return sale;
}

void lock_sales(MySql& mysql, const std::set<SaleId>& ids) {
    mysql.value(statement(sql::lock_sales, ids));
}

void delete_sale_rows(MySql& mysql, SaleId id) {
    for (const auto table : {Table::own_sale, Table::hmdp_sale, Table::voucher})
        mysql.execute(statement(sql::delete_row, Sql{std::string{names_of(table).name}},
                                Sql{std::string{names_of(table).key}}, id));
    for (const auto* table : {"seckill_restock", "seckill_draw", "seckill_manifest", "seckill_former_sku"})
        mysql.execute(statement(sql::delete_row, Sql{table}, Sql{"voucher_id"}, id));
    mysql.changes().deleted_sales.insert(id);
}

void update_sale(MySql& mysql, const Sale& sale) {
    mysql.changes().sales.insert(sale.id);
    mysql.execute(statement(sql::update_sale, sale.total, sale.target_total, sale.restock_number,
                            sale.edit_number, sale.generation, sale.needs_rebuild, sale.retired,
                            sale.closed_by_hand, sale.drawn, sale.line_changes, sale.sku_number, sale.id));
}

void update_terms(MySql& mysql, const Sale& sale, std::span<const Field* const> fields) {
    mysql.changes().sales.insert(sale.id);
    for (const auto table : {Table::voucher, Table::hmdp_sale, Table::own_sale}) {
        const auto changes = assignments(mysql, sale, table, fields);
        const auto& [name, alias, key] = names_of(table);
        if (!changes.text.empty())
            mysql.execute(statement(sql::update_terms, Sql{std::string{name}}, Sql{std::string{key}}, changes,
                                    sale.id));
    }
}

void note_rules(MySql& mysql, Sale& sale) {
    if (sale.ruled || first_rule(sale.terms) == nullptr) return;
    sale.ruled = true;
    mysql.changes().sales.insert(sale.id);
    mysql.execute(statement(sql::mark_ruled, sale.id).then(statement(sql::guard_stock, sale.id)));
}

void add_to_stock(MySql& mysql, std::span<const SaleId> ids, std::int64_t units) {
    if (units != 0) mysql.execute(statement(sql::add_to_stock, units, ids));
}

}  // namespace seckill
