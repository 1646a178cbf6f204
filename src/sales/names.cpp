#include "sales/names.hpp"

#include <fmt/core.h>

#include "base/invalid.hpp"
#include "base/text.hpp"
#include "sales/import/cells.hpp"
#include "sales_sql.hpp"

namespace seckill::sales {
namespace {

/// `loose` makes the value of the column `loose_campaign` or `loose_sku`, whose index finds the names that
/// may be the same.
std::vector<Sql> loose_forms(std::string_view loose, const std::set<std::string>& names) {
    std::vector<Sql> forms;
    forms.reserve(names.size());
    for (const auto& name : names) forms.push_back(statement(loose, name));
    return forms;
}

/// A name that some other sale has to the letter is no slip.
void refuse_unless_among(const std::set<std::string>& spellings, std::string_view field,
                         const std::string& name) {
    if (spellings.contains(name)) return;
    throw Invalid{
        field,
        fmt::format("is spelled \"{}\" in another sale; write it so, or choose a name that differs more",
                    printable(*spellings.begin()))};
}

}  // namespace

void Names::add(const Terms& terms) {
    if (terms.campaign) campaigns.insert(*terms.campaign);
    if (terms.sku) skus.insert(*terms.sku);
}

void lock_names(Transaction& transaction, const Names& names) {
    std::vector<Sql> rows;
    for (const auto& forms :
         {loose_forms(sql::loose_campaign, names.campaigns), loose_forms(sql::loose_sku, names.skus)}) {
        for (const auto& form : forms) rows.push_back(statement(sql::lock_of_name, form));
    }
    if (!rows.empty()) transaction.write(Unjournalled::harmless_to_lose, statement(sql::lock_names, rows));
}

Spellings::Spellings(Reader& mysql, const Names& names, SaleId own) {
    const auto like = [&](std::string_view query, const std::vector<Sql>& forms) {
        return forms.empty() ? std::vector<std::string>{}
                             : mysql.column<std::string>(statement(query, forms, own));
    };
    for (const auto& name : like(sql::campaigns_like, loose_forms(sql::loose_campaign, names.campaigns)))
        campaigns_[folded_name(name)].insert(name);
    for (const auto& name : like(sql::skus_like, loose_forms(sql::loose_sku, names.skus)))
        skus_[folded_sku(name)].insert(name);
}

void Spellings::refuse_respelt(const Terms& terms) const {
    if (const auto found = terms.campaign ? campaigns_.find(folded_name(*terms.campaign)) : campaigns_.end();
        found != campaigns_.end())
        refuse_unless_among(found->second, "campaign", *terms.campaign);
    if (const auto found = terms.sku ? skus_.find(folded_sku(*terms.sku)) : skus_.end(); found != skus_.end())
        refuse_unless_among(found->second, "sku", *terms.sku);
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
