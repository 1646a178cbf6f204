#include "tools/drill/drill_sale.hpp"

#include <algorithm>
#include <array>

#include "cli/output.hpp"
#include "sales/create.hpp"
#include "sales/edit.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"
#include "tools_sql.hpp"

namespace seckill::cli::drill {

namespace sql = tools::sql;

std::string_view name_of(SaleKind kind) {
    return std::array{"Race", "Wait list", "Draw"}.at(static_cast<std::size_t>(kind));
}

std::string_view json_name_of(SaleKind kind) {
    return std::array{"race", "waitList", "draw"}.at(static_cast<std::size_t>(kind));
}

SaleId create_drill_sale(Stores& stores, const Options& options, SaleKind kind) {
    const auto now = std::chrono::floor<std::chrono::seconds>(current_time());
    Terms terms{.title = "Drill",
                .pay_value = 100,
                .actual_value = 100,
                .begin = now - std::chrono::minutes{5},
                .end = now + std::chrono::days{1},
                .pay_within = options.pay_within,
                .max_quantity = options.max_quantity,
                .wait_list = kind != SaleKind::race};
    if (kind == SaleKind::draw) terms.draw_time = now + std::chrono::hours{12};
    return sales::create_voucher(stores, {terms, options.stock, Use::drill}).value();
}

void draw_now(Stores& stores, SaleId sale) {
    const auto field = std::ranges::find(sale_fields(), "drawTime", &Field::name);
    // Entries close by Redis's clock, and a new time must lie ahead of it.
    const auto now = std::chrono::floor<std::chrono::seconds>(inspect(stores.redis, KeyTag{sale}).now);
    granted(sales::edit_sale(stores, sale, {{&*field}, {.draw_time = now + std::chrono::seconds{2}}},
                             by_command_line));
}

std::int64_t remove_drill_sales(Stores& stores) {
    const auto sales =
        stores.mysql.column<SaleId>(statement(sql::drill_sales, first_test_buyer, last_test_buyer));
    for (const auto id : sales) {
        // The sale goes first, so that nothing is added to it, and the row that calls it a drill last, so
        // that this can be resumed.
        const auto key_tag = find_sale(stores.mysql, id).value_or(Sale{id}).key_tag();
        const auto remove_rows = [&](const std::vector<Removal>& removals) {
            stores.transact([&](Transaction& transaction) {
                for (const auto& removal : removals) transaction.remove(removal);
                return true;
            });
        };
        remove_rows({{"tb_seckill_voucher", "voucher_id", {number(id)}}});

        auto removals = removal_of_sale(id);
        for (const auto* table : {"tb_voucher_order", "seckill_rejected_order", "seckill_payment",
                                  "seckill_release", "seckill_action", "seckill_line", "seckill_told_entry",
                                  "seckill_set_aside_order", "seckill_takings"}) {
            // In small transactions first, so that the last one has next to nothing to delete.
            for (bool more = true; more;) {
                stores.transact([&](Transaction& transaction) {
                    return more = transaction.write(Unjournalled::harmless_to_lose,
                                                    statement(sql::delete_rows_of_sale, Sql{table}, id)) > 0;
                });
            }
            removals.push_back({table, "voucher_id", {number(id)}});
        }
        remove_rows(removals);
        remove_from_redis(stores.redis, key_tag);
    }
    return std::ssize(sales);
}

}  // namespace seckill::cli::drill
