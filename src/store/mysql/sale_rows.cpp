#include "store/mysql/sale_rows.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <boost/algorithm/string/replace.hpp>

#include <fmt/core.h>

#include "base/log.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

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

std::vector<Voucher> select_vouchers(Reader& mysql, const Sql& which) {
    std::vector<Voucher> vouchers;
    mysql.query(statement(sql::select_vouchers, columns_of_terms(true), which), [&](Row row) {
        Voucher voucher{.currency = mysql.options().currency.code()};
        const bool readable = read_unless_odd(voucher.id, [&] {
            row.read(voucher.id);
            read_terms(row, voucher.terms, true);
        });
        if (readable) vouchers.push_back(std::move(voucher));
    });
    return vouchers;
}

std::vector<Sale> select_sales(Reader& mysql, const Sql& which) {
    const auto& options = mysql.options();
    std::vector<Sale> sales;
    mysql.query(statement(sql::select_sales, columns_of_terms(false), which), [&](Row row) {
        Sale sale{.currency = options.currency.code()};
        const bool readable = read_unless_odd(sale.id, [&] {
            row.read(sale.id, sale.stock, sale.total, sale.edit_number, sale.restock_number,
                     sale.target_total, sale.generation, sale.needs_rebuild, sale.only_in_redis, sale.retired,
                     sale.closed_by_hand, sale.adopted, sale.wall_clock, sale.ruled, sale.drawn,
                     sale.line_changes, sale.line_changes_ahead, sale.former_history, sale.sku_number,
                     sale.use, sale.written_off, sale.resumed_at, sale.taken_in_campaign);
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

Sql title_has_each_word_of(std::string text) {
    boost::algorithm::replace_all(text, "\u3000", " ");  // The space of a Chinese keyboard.
    Sql condition{"TRUE"};
    for (std::string_view words = text; !words.empty();) {
        if (const auto word = take_word(words); !word.empty())
            condition = statement(sql::and_title_has, condition, word);
    }
    return condition;
}

}  // namespace

const TableNames& names_of(Table table) {
    static constexpr std::array<TableNames, 4> names{{{"tb_voucher", "v", "id"},
                                                      {"tb_seckill_voucher", "s", "voucher_id"},
                                                      {"seckill_sale", "x", "voucher_id"},
                                                      {"seckill_campaign", "c", "campaign"}}};
    return names[static_cast<std::size_t>(table)];
}

std::optional<Sale> find_sale(Reader& mysql, SaleId id) {
    const auto sales = find_sales(mysql, {&id, 1});
    return sales.empty() ? std::nullopt : std::optional{sales.front()};
}

std::vector<Sale> find_sales(Reader& mysql, std::span<const SaleId> ids) {
    return select_sales(mysql, statement(sql::sales_with_ids, ids));
}

std::vector<Sale> list_sales(Reader& mysql, const SaleFilter& filter, std::optional<SaleId> before,
                             std::size_t limit) {
    constexpr SaleId beyond_all{std::numeric_limits<std::int64_t>::max()};
    const auto text = filter.text.value_or("");
    return select_sales(
        mysql, statement(sql::sales_before, before.value_or(beyond_all), title_has_each_word_of(text),
                         parse_integer(text), filter.campaign, filter.sku, limit));
}

std::vector<Sale> sales_of_campaign(Reader& mysql, const std::string& campaign) {
    return select_sales(mysql, statement(sql::sales_of_campaign, campaign));
}

std::vector<Sale> sales_with_lines(Reader& mysql) {
    return select_sales(mysql, statement(sql::sales_with_lines));
}

std::vector<Sale> sales_to_draw(Reader& mysql, Instant by, std::span<const SaleId> also) {
    return select_sales(mysql, statement(sql::sales_to_draw, by, also));
}

std::vector<Sale> unretired_sales_after(Reader& mysql, SaleId after, std::size_t limit) {
    return select_sales(mysql, statement(sql::unretired_sales_after, after, limit));
}

void for_unretired_sales(Reader& mysql, const std::function<void(std::span<const Sale>)>& visit) {
    constexpr std::size_t page_size = 1000;
    for (SaleId after{-1};;) {
        const auto page = unretired_sales_after(mysql, after, page_size);
        if (page.empty()) return;
        visit(page);
        after = page.back().id;
    }
}

std::vector<Voucher> find_vouchers(Reader& mysql, std::span<const SaleId> ids) {
    return select_vouchers(mysql, statement(sql::vouchers_with_ids, ids));
}

std::vector<Voucher> vouchers_of_shop(Reader& mysql, ShopId shop) {
    auto vouchers = select_vouchers(mysql, statement(sql::vouchers_of_shop, shop));
    std::ranges::reverse(vouchers);
    return vouchers;
}

std::int64_t count_live(Reader& mysql, const Sale& sale) {
    // Counting needs only an index, and adding up needs each row.
    return mysql
        .value(statement(sql::count_live, Sql{sale.ruled ? "SUM(quantity - refunded_quantity)" : "COUNT(*)"},
                         sale.id))
        .value_or(0);
}

}  // namespace seckill
