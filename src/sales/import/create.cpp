#include "sales/import/create.hpp"

#include <map>

#include <mysqld_error.h>

#include "base/pages.hpp"
#include "sales/import/sheet.hpp"
#include "sales/import/wording.hpp"
#include "sales_sql.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::sales {
namespace {

constexpr std::chrono::minutes longest_wait_for_turn{2};
constexpr std::size_t sales_in_a_journal_entry = 100;

/// The rows that have no sale yet, and what they would create.
struct Missing {
    explicit Missing(std::span<SheetSale> all) {
        for (auto& each : all) {
            each.created.reset();
            if (each.existing) continue;
            rows.push_back(&each);
            sales.push_back(each.voucher);
        }
    }

    void check(Stores& stores) const try {
        check_new_sales(stores, sales);
    } catch (const InvalidSale& invalid) {
        throw BadSheet{{rows[invalid.index]->row, std::string{invalid.field()}, reason_of(invalid)}};
    }

    /// If MySQL refuses one of them, they are tried one by one, only to name its row.
    void insert(Stores& stores, Transaction& transaction, std::span<const NewVoucher> some,
                std::string_view actor) const {
        const auto first = static_cast<std::size_t>(some.data() - sales.data());
        try {
            const auto ids = insert_new_sales(stores, transaction, some, actor);
            for (std::size_t at = 0; at < ids.size(); ++at) rows[first + at]->created = ids[at];
        } catch (const MySqlError& error) {
            if (!error.refuses_row() || error.duplicate_key()) throw;
            if (some.size() == 1) throw BadSheet{{.row = rows[first]->row, .cause = verbatim(error.what())}};
            for (const auto one : pages_of(some, 1)) insert(stores, transaction, one, actor);
            throw;
        }
    }

    std::vector<SheetSale*> rows;
    std::vector<NewVoucher> sales;
};

void insert_missing_sales(Stores& stores, Transaction& transaction, std::span<SheetSale> rows,
                          std::string_view actor) {
    find_existing_sales(transaction, rows);
    const Missing missing{rows};
    lock_names_of_new_sales(transaction, missing.sales);
    missing.check(stores);
    for (const auto page : pages_of(missing.sales, sales_in_a_journal_entry)) {
        stores.check_wanted();
        transaction.end_entry();
        missing.insert(stores, transaction, page, actor);
    }
}

}  // namespace

void find_existing_sales(Reader& mysql, std::span<SheetSale> rows) {
    constexpr std::size_t page_size = 500;
    for (const auto page : pages_of(rows, page_size)) {
        std::vector<std::string_view> skus;
        for (const auto& each : page) skus.emplace_back(each.voucher.terms.sku.value());
        std::map<std::optional<std::string>, std::optional<Sale>> by_sku;
        for (const auto& sale :
             find_sales(mysql, mysql.column<SaleId>(statement(sql::sales_with_skus, skus))))
            by_sku[sale.terms.sku] = sale;
        for (auto& each : page) each.existing = by_sku[each.voucher.terms.sku];
    }
}

void check_missing_sales(Stores& stores, std::span<SheetSale> rows) {
    Missing{rows}.check(stores);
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
