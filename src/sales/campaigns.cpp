#include "sales/campaigns.hpp"

#include <algorithm>
#include <array>

#include "base/log.hpp"
#include "journal/campaign_rows.hpp"
#include "sales/edit.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

bool can_be_steered(const Sale& sale) {
    return !sale.retired && !sale.terms.called_off;
}

/// A blank is a field of a form or a variable that was never set, and must not remove a limit.
std::optional<std::int64_t> read_term(const Input& input, std::string_view field, std::int64_t least) {
    const auto units = input.integer(field, least, max_total);
    if (!units && input.find(field) != nullptr)
        throw Invalid{field, "must be a whole number, or null for none"};
    return units;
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
            .values = {read_term(input, "capacity", 0), read_term(input, "maxUnits", 1)}};
}

Answer<std::vector<Sale>> find_campaign(Reader& mysql, const std::string& name) {
    auto sales = sales_of_campaign(mysql, name);
    if (sales.empty() && !find_campaign_terms(mysql, name).value_or(CampaignTerms{}).any())
        return deny(Denial::no_such_campaign);
    return sales;
}

CampaignView view_campaign(Stores& stores, const std::string& name) {
    const auto terms = find_campaign_terms(stores.mysql, name);
    const auto sales = sales_of_campaign(stores.mysql, name);
    CampaignView view{.name = name,
                      .terms = terms.value_or(CampaignTerms{}),
                      .sales = view_sales(stores, sales),
                      .currency = stores.mysql.options().currency.code()};
    std::int64_t taken = 0;
    for (const auto& each : view.sales) {
        taken += each.sale.total_in_redis() - each.standing.own_stock;
        if (!each.standing.terms.has_ended(each.standing.now)) view.stock += each.standing.stock;
        view.takings += each.takings;
    }
    if (view.terms.capacity)
        view.stock = std::clamp<std::int64_t>(*view.terms.capacity - taken, 0, view.stock);
    return view;
}

Answer<bool> pause_campaign(Stores& stores, const std::string& name, std::string_view actor) {
    auto key_tags = listed_sales(stores.redis);
    std::erase_if(key_tags, [campaign = hashed_id(name)](KeyTag sale) { return sale.campaign != campaign; });
    const auto live = try_inspect(stores.redis, key_tags);
    std::vector<KeyTag> in_redis;
    for (std::size_t at = 0; at < key_tags.size(); ++at) {
        if (!live[at] || !live[at]->terms.called_off) in_redis.push_back(key_tags[at]);
    }
    return pause_in_both_stores(stores, in_redis, actor, [&] {
        return find_campaign(stores.mysql, name).map([](const std::vector<Sale>& sales) {
            std::vector<SaleId> ids;
            for (const auto& sale : sales) {
                if (can_be_steered(sale)) ids.push_back(sale.id);
            }
            return ids;
        });
    });
}

Answer<void> resume_campaign(Stores& stores, const std::string& name, std::string_view actor) {
    const auto sales = find_campaign(stores.mysql, name);
    if (!sales) return tl::unexpected{sales.error()};
    if (!sales->empty() && std::ranges::none_of(*sales, can_be_steered))
        return deny(sales->back().terms.called_off ? Denial::called_off : Denial::retired);
    for (const auto& sale : *sales) {
        // A denial means that the sale has been deleted, retired or called off meanwhile.
        if (can_be_steered(sale)) std::ignore = edit_sale(stores, sale.id, pause_edit(false), actor);
    }
    return {};
}

}  // namespace seckill::sales
