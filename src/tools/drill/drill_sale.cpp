#include "tools/drill/drill_sale.hpp"

#include "sales/edit.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"
#include "tools_sql.hpp"

namespace seckill::cli::drill {

namespace sql = tools::sql;

SaleId create_drill_sale(Stores& stores, std::int64_t stock, std::optional<std::chrono::seconds> pay_within) {
    const auto now = std::chrono::floor<std::chrono::seconds>(current_time());
    const Terms terms{.title = "Drill",
                      .pay_value = 100,
                      .actual_value = 100,

                      .begin = now - std::chrono::minutes{5},
                      .end = now + std::chrono::days{1},
                      .pay_within = pay_within};
    const auto id = sales::create_voucher(stores, {terms, stock}).value();
    stores.mysql.execute(statement(sql::mark_drill, id));
    return id;
}

std::int64_t remove_drill_sales(Stores& stores) {
    const auto sales = stores.mysql.column<SaleId>(statement(sql::drill_sales));
    for (const auto id : sales) {
        // The sale goes first, so that nothing is added to it, and the drill mark last, so that this can be
        // resumed.
        const auto place = find_sale(stores.mysql, id).value_or(Sale{id}).place();
        stores.mysql.execute(statement(sql::delete_voucher, id));
        for (const auto* table :
             {"tb_seckill_voucher", "tb_voucher_order", "seckill_rejected_order", "seckill_payment",
              "seckill_release", "seckill_restock", "seckill_action", "seckill_line", "seckill_draw",
              "seckill_manifest", "seckill_set_aside_order", "seckill_sale"}) {
            while (stores.mysql.execute(statement(sql::delete_rows_of_sale, Sql{table}, id)) > 0) {
            }
        }
        remove_from_redis(stores.redis, place);
    }
    return std::ssize(sales);
}

}  // namespace seckill::cli::drill
