#include "sales/names.hpp"

#include <fmt/core.h>

#include "base/invalid.hpp"
#include "base/text.hpp"
#include "sales/import/cells.hpp"
#include "sales_sql.hpp"

namespace seckill::sales {
namespace {

struct KindOfName {
    std::string_view field;
    /// Makes the value of the column `loose_<field>`, whose index finds the names that may be the same.
    std::string_view loose;
    std::string_view other_spellings;
    /// Makes those equal that are.
    std::string (*folded)(std::string_view);
};

void refuse_respelt(Reader& mysql, const KindOfName& kind, const std::string& name, SaleId own) {
    const auto loose = statement(kind.loose, name);
    for (const auto& other : mysql.column<std::string>(statement(kind.other_spellings, name, loose, own))) {
        if (kind.folded(other) != kind.folded(name)) continue;
        throw Invalid{
            kind.field,
            fmt::format("is spelled \"{}\" in another sale; write it so, or choose a name that differs more",
                        printable(other))};
    }
}

}  // namespace

void refuse_respelt_names(Reader& mysql, const Terms& terms, SaleId own) {
    if (terms.campaign)
        refuse_respelt(mysql, {"campaign", sql::loose_campaign, sql::other_campaign_spellings, folded_name},
                       *terms.campaign, own);
    if (terms.sku)
        refuse_respelt(mysql, {"sku", sql::loose_sku, sql::other_sku_spellings, folded_sku}, *terms.sku, own);
}

void lock_names(Transaction& transaction, const Terms& terms) {
    for (const auto& [loose, name] :
         {std::pair{sql::loose_campaign, terms.campaign}, std::pair{sql::loose_sku, terms.sku}}) {
        if (name)
            transaction.write(Unjournalled::harmless_to_lose,
                              statement(sql::lock_name, statement(loose, *name)));
    }
}

void keep_past_orders_as_they_are(Transaction& transaction, Sale& sale, const Terms& before) {
    const bool new_sku = sale.terms.sku != before.sku;
    if (sale.wall_clock && (new_sku || sale.terms.pay_value != before.pay_value))
        transaction.write(Unjournalled::harmless_to_lose,
                          statement(sql::price_orders_of_hmdp, before.pay_value, sale.sku_number, sale.id));
    if (!new_sku) return;
    transaction.write(
        {"seckill_former_sku", statement("voucher_id = ? AND sku_number = ?", sale.id, sale.sku_number)},
        statement(sql::insert_former_sku, sale.id, sale.sku_number, before.sku));
    ++sale.sku_number;
}

}  // namespace seckill::sales
