#include "journal/campaign_rows.hpp"

#include <set>

#include "journal/sale_writes.hpp"
#include "journal_sql.hpp"

namespace seckill {

std::optional<CampaignTerms> find_campaign_terms(Reader& mysql, const std::string& campaign) {
    std::optional<CampaignTerms> found;
    mysql.query(statement(sql::select_campaign, campaign), [&](Row row) {
        auto& terms = found.emplace();
        row.read(terms.capacity, terms.max_units);
    });
    return found;
}

std::vector<Sale> lock_sales_of_campaign(Transaction& transaction, const std::string& campaign) {
    const auto ids = transaction.column<SaleId>(statement(sql::ids_in_campaign, campaign));
    lock_sales(transaction, {ids.begin(), ids.end()});
    return find_sales(transaction, ids);
}

void write_campaign_terms(Transaction& transaction, const std::string& campaign, const CampaignTerms& terms) {
    transaction.write(
        {"seckill_campaign", statement("campaign = ?", campaign), "campaign, capacity, max_units"},
        statement(sql::upsert_campaign, campaign, terms.capacity, terms.max_units));
}

}  // namespace seckill
