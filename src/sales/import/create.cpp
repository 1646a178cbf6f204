#include "sales/import/create.hpp"

#include <algorithm>
#include <map>

#include <mysqld_error.h>

#include "base/invalid.hpp"
#include "sales/import/sheet.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::sales {
namespace {

constexpr std::chrono::minutes longest_wait_for_turn{2};
constexpr std::ptrdiff_t sales_in_a_journal_entry = 100;

[[noreturn]] void refuse_row(const SheetSale& row, const Invalid& invalid) {
    throw BadSheet{{row.row, std::string{invalid.field()}, invalid.what() + invalid.field().size() + 1}};
}

void insert_missing_sales(Stores& stores, Transaction& transaction, std::span<SheetSale> rows,
                          std::string_view actor) {
    find_existing_sales(transaction, rows);
    for (auto& each : rows) {
        stores.check_wanted();
        if ((&each - rows.data()) % sales_in_a_journal_entry == 0) transaction.end_entry();
        each.created.reset();
        try {
            if (!each.existing) each.created = insert_new_voucher(stores, transaction, each.voucher, actor);
        } catch (const Invalid& invalid) {
            refuse_row(each, invalid);
        } catch (const MySqlError& error) {
            if (!error.refuses_row() || error.duplicate_key()) throw;
            throw BadSheet{{.row = each.row, .cause = error.what()}};
        }
    }
}

}  // namespace

void find_existing_sales(Reader& mysql, std::span<SheetSale> rows) {
    constexpr std::size_t page_size = 500;
    for (std::size_t first = 0; first < rows.size(); first += page_size) {
        const auto page = rows.subspan(first, std::min(page_size, rows.size() - first));
        std::vector<std::string_view> skus;
        for (const auto& each : page) skus.emplace_back(each.voucher.terms.sku.value());
        std::map<std::optional<std::string>, std::optional<Sale>> by_sku;
        for (const auto& sale :
             find_sales(mysql, mysql.column<SaleId>(statement(sql::sales_with_skus, skus))))
            by_sku[sale.terms.sku] = sale;
        for (auto& each : page) each.existing = by_sku[each.voucher.terms.sku];
    }
}

void check_missing_sales(Stores& stores, std::span<const SheetSale> rows) {
    std::map<std::optional<std::string>, std::size_t> joining;
    for (const auto& each : rows) {
        stores.check_wanted();
        try {
            if (!each.existing)
                check_new_voucher(stores, each.voucher, joining[each.voucher.terms.campaign]++);
        } catch (const Invalid& invalid) {
            refuse_row(each, invalid);
        }
    }
}

void create_missing_sales(Stores& stores, std::span<SheetSale> rows, std::string_view actor) {
    const auto deadline = stores.environment.steady_now() + longest_wait_for_turn;
    for (bool has_turn = false; !has_turn;) {
        stores.check_wanted();
        if (stores.environment.steady_now() > deadline)
            throw std::runtime_error{"another import is still running; try again"};
        stores.decide([&](Transaction& transaction) -> Answer<void> {
            try {
                transaction.write(Unjournalled::harmless_to_lose, statement(sql::take_turn_to_import));
            } catch (const MySqlError& error) {
                if (error.code() != ER_LOCK_WAIT_TIMEOUT) throw;
                has_turn = false;
                return {};
            }
            has_turn = true;
            insert_missing_sales(stores, transaction, rows, actor);
            return {};
        });
    }
    std::vector<SaleId> ids;
    for (const auto& each : rows) {
        if (each.created) ids.push_back(*each.created);
    }
    open_new_sales(stores, ids);
}

}  // namespace seckill::sales
