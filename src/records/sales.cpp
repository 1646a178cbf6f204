#include "records/sales.hpp"

#include <limits>

#include "records/census.hpp"
#include "records_sql.hpp"

namespace seckill::records {
namespace {

std::vector<domain::Sale> select_sales(Connection& mysql, const Sql& which) {
    const auto& options = mysql.options();
    std::vector<domain::Sale> sales;
    mysql.query(statement(sql::select_sales, options.shared, which), [&](Row row) {
        auto& sale = sales.emplace_back();
        row.read(sale.id, sale.stock, sale.total, sale.paused, sale.pay_within, sale.revision, sale.version,
                 sale.target_total, sale.generation, sale.needs_rebuild, sale.retired, sale.adopted,
                 sale.wall_clock, sale.window.begin, sale.window.end);
        if (sale.wall_clock) {
            sale.window = {options.zone.from_wall_clock(sale.window.begin),
                           options.zone.from_wall_clock(sale.window.end)};
        }
    });
    return sales;
}

domain::Window as_stored(const domain::Window& window, bool wall_clock, const domain::Zone& zone) {
    return wall_clock ? domain::Window{zone.to_wall_clock(window.begin), zone.to_wall_clock(window.end)}
                      : window;
}

}  // namespace

std::optional<domain::Sale> find_sale(Connection& mysql, domain::SaleId id) {
    const auto sales = find_sales(mysql, {&id, 1});
    return sales.empty() ? std::nullopt : std::optional{sales.front()};
}

std::vector<domain::Sale> find_sales(Connection& mysql, std::span<const domain::SaleId> ids) {
    return select_sales(mysql, statement(sql::sales_with_ids, ids));
}

std::vector<domain::Sale> list_sales(Connection& mysql, std::optional<domain::SaleId> before,
                                     std::size_t limit) {
    constexpr domain::SaleId beyond_all{std::numeric_limits<std::int64_t>::max()};
    return select_sales(mysql, statement(sql::sales_before, before.value_or(beyond_all), limit));
}

void for_unretired_sales(Connection& mysql, const std::function<void(std::span<const domain::Sale>)>& visit) {
    constexpr std::size_t page_size = 1000;
    for (domain::SaleId after{-1};;) {
        const auto page = select_sales(mysql, statement(sql::unretired_sales_after, after, page_size));
        if (!page.empty()) visit(page);
        if (page.size() < page_size) return;
        after = page.back().id;
    }
}

std::vector<domain::SaleId> drill_sales(Connection& mysql) {
    return mysql.column<domain::SaleId>(statement(sql::drill_sales));
}

void delete_sale(Connection& mysql, domain::SaleId id) {
    // The sale goes first, so that nothing is added to it, and the drill mark last, so that this can be
    // resumed.
    mysql.execute(statement(sql::delete_voucher, id));
    for (const auto* table : {"tb_seckill_voucher", "tb_voucher_order", "seckill_rejected_order",
                              "seckill_payment", "seckill_release", "seckill_restock", "seckill_sale"}) {
        while (mysql.execute(statement(sql::delete_rows_of_sale, Sql{table}, id)) > 0) {
        }
    }
}

void insert_sale(Connection& mysql, domain::SaleId id, const domain::Terms& terms) {
    const bool wall_clock = mysql.options().shared;
    const auto window = as_stored(terms.window, wall_clock, mysql.options().zone);
    mysql.execute(statement(sql::insert_sale, id, terms.stock, wall_clock, window.begin, window.end));
    mysql.execute(statement(sql::adopt_sale, id, terms.stock, terms.pay_within, wall_clock, terms.drill));
}

std::optional<domain::Sale> lock_sale(Connection& mysql, domain::SaleId id) {
    if (!mysql.value(statement(sql::lock_sales, id))) return std::nullopt;
    auto sale = find_sale(mysql, id);
    if (sale && !sale->adopted) {
        sale->total = sale->stock + count_live(mysql, id);
        sale->adopted = true;
        mysql.execute(statement(sql::adopt_sale, id, sale->total, sale->pay_within, sale->wall_clock, false));
    }
    return sale;
}

void update_sale(Connection& mysql, const domain::Sale& sale) {
    mysql.execute(statement(sql::update_sale, sale.total, sale.target_total, sale.version, sale.revision,
                            sale.generation, sale.paused, sale.needs_rebuild, sale.retired, sale.id));
}

void update_window(Connection& mysql, const domain::Sale& sale) {
    const auto window = as_stored(sale.window, sale.wall_clock, mysql.options().zone);
    mysql.execute(statement(sql::update_window, sale.id, sale.wall_clock, window.begin, window.end));
}

void add_to_stock(Connection& mysql, domain::SaleId id, std::int64_t units) {
    if (units != 0) mysql.execute(statement(sql::add_to_stock, units, id));
}

void insert_restock(Connection& mysql, const domain::Sale& sale, std::int64_t delta, std::string_view actor) {
    mysql.execute(statement(sql::insert_restock, sale.id, sale.version, delta, sale.target_total, actor));
}

void settle_restock(Connection& mysql, const domain::Sale& sale, bool applied) {
    mysql.execute(statement(sql::settle_restock, applied, sale.id, sale.version));
}

Restock find_restock(Connection& mysql, domain::SaleId id, std::int64_t version) {
    Restock restock;
    mysql.query(statement(sql::select_restock, id, version),
                [&](Row row) { row.read(restock.total, restock.applied); });
    return restock;
}

}  // namespace seckill::records
