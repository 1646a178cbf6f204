#include "sales/campaigns.hpp"

#include <algorithm>
#include <array>

#include "base/log.hpp"
#include "journal/campaign_rows.hpp"
#include "sales/edit.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

/// Those that can still be paused and resumed.
Answer<std::vector<SaleId>> sales_to_steer(Stores& stores, const std::string& name) {
    const auto sales = sales_of_campaign(stores.mysql, name);
    if (sales.empty() && !find_campaign_terms(stores.mysql, name)) return deny(Denial::no_such_campaign);
    std::vector<SaleId> ids;
    for (const auto& sale : sales) {
        if (!sale.retired && !sale.terms.called_off) ids.push_back(sale.id);
    }
    return ids;
}

}  // namespace

std::string read_campaign_name(std::string_view text) {
    const Input input{boost::json::object{{"name", text}}};
    return std::string{trim(input.filled_text("name", field_with_column("campaign").most))};
}

CampaignEdit read_campaign_edit(const Input& input) {
    input.allow_only(std::array<std::string_view, 2>{"capacity", "maxUnits"});
    return {.names_capacity = input.mentions("capacity"),
            .names_max_units = input.mentions("maxUnits"),
            .values = {input.integer("capacity", 0, max_total), input.integer("maxUnits", 1, max_total)}};
}

Answer<CampaignView> view_campaign(Stores& stores, const std::string& name) {
    const auto terms = find_campaign_terms(stores.mysql, name);
    const auto sales = sales_of_campaign(stores.mysql, name);
    if (!terms && sales.empty()) return deny(Denial::no_such_campaign);
    CampaignView view{.name = name,
                      .terms = terms.value_or(CampaignTerms{}),
                      .sales = view_sales(stores, sales),
                      .currency = stores.mysql.options().currency.code()};
    std::int64_t taken = 0;
    for (const auto& [sale, standing] : view.sales | std::views::transform([](const SaleView& each) {
                                            return std::tie(each.sale, each.standing);
                                        })) {
        taken += sale.total_in_redis() - standing.own_stock;
        if (!standing.terms.has_ended(standing.now)) view.stock += standing.stock;
    }
    if (view.terms.capacity)
        view.stock = std::clamp<std::int64_t>(*view.terms.capacity - taken, 0, view.stock);
    for (const auto& sale : view.sales) view.takings += sale.takings;
    return view;
}

Answer<bool> pause_campaign(Stores& stores, const std::string& name, std::string_view actor) {
    auto key_tags = listed_sales(stores.redis);
    std::erase_if(key_tags, [campaign = hashed_id(name)](KeyTag sale) { return sale.campaign != campaign; });
    return pause_in_both_stores(stores, key_tags, actor, [&] { return sales_to_steer(stores, name); });
}

Answer<void> resume_campaign(Stores& stores, const std::string& name, std::string_view actor) {
    return sales_to_steer(stores, name).map([&](const std::vector<SaleId>& ids) {
        // A denial means that the sale has been deleted, retired or called off meanwhile.
        for (const auto id : ids) std::ignore = edit_sale(stores, id, pause_edit(false), actor);
    });
}

}  // namespace seckill::sales
