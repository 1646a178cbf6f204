#include "sales/names.hpp"

#include <fmt/core.h>

#include "base/invalid.hpp"
#include "base/text.hpp"
#include "sales_sql.hpp"

namespace seckill::sales {
namespace {

/// `loosely` makes the value of the column `loose_<field>` from a name.
void refuse_respelt(MySql& mysql, std::string_view field, std::string_view loosely, const std::string& name,
                    SaleId own) {
    const auto loose = statement(loosely, name);
    if (mysql.in_transaction()) mysql.execute(statement(sql::lock_name, loose));
    const auto other =
        mysql.value<std::string>(statement(sql::other_spelling, Sql{std::string{field}}, name, loose, own));
    if (!other) return;
    throw Invalid{
        field,
        fmt::format("is spelled \"{}\" in another sale; write it so, or choose a name that differs more",
                    printable(*other))};
}

}  // namespace

void refuse_respelt_names(MySql& mysql, const Terms& terms, SaleId own) {
    if (terms.campaign) refuse_respelt(mysql, "campaign", sql::loose_campaign, *terms.campaign, own);
    if (terms.sku) refuse_respelt(mysql, "sku", sql::loose_sku, *terms.sku, own);
}

void keep_past_orders_as_they_are(MySql& mysql, Sale& sale, const Terms& before) {
    const bool new_sku = sale.terms.sku != before.sku;
    if (sale.wall_clock && (new_sku || sale.terms.pay_value != before.pay_value))
        mysql.execute(statement(sql::price_orders_of_hmdp, before.pay_value, sale.sku_number, sale.id));
    if (!new_sku) return;
    mysql.execute(statement(sql::insert_former_sku, sale.id, sale.sku_number, before.sku));
    mysql.changes().rows.push_back(
        {"seckill_former_sku", statement("voucher_id = ? AND sku_number = ?", sale.id, sale.sku_number)});
    ++sale.sku_number;
}

}  // namespace seckill::sales
