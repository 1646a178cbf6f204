#include "purchase/catalog.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "purchase/hidden_sales.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::purchase {
namespace {

Catalog::Page read_campaign(MySql& mysql, SaleId id) {
    constexpr std::size_t most_others = 100;
    const auto asked = find_sale(mysql, id);
    if (!asked) return {};
    Catalog::Page page;
    std::vector<SaleId> ids;
    std::size_t others = 0;
    const auto& campaign = asked->terms.campaign;
    for (auto& sale : campaign ? sales_of_campaign(mysql, *campaign) : std::vector{*asked}) {
        if (sale.id != id && (sale.terms.status != Terms::listed || ++others > most_others)) continue;
        ids.push_back(sale.id);
        page.sales.push_back(std::move(sale));
    }
    if (!ids.empty()) page.vouchers = find_vouchers(mysql, ids);
    return page;
}

Catalog::Page read_full_page(MySql& mysql, Catalog::Key key) {
    if (const auto* const campaign = std::get_if<Catalog::CampaignOf>(&key))
        return read_campaign(mysql, campaign->sale);
    const auto* const sale = std::get_if<SaleId>(&key);
    Catalog::Page page{.vouchers = sale != nullptr ? find_vouchers(mysql, {sale, 1})
                                                   : vouchers_of_shop(mysql, std::get<ShopId>(key))};
    std::vector<SaleId> ids;
    if (sale != nullptr) ids.push_back(*sale);
    for (const auto& voucher : page.vouchers) ids.push_back(voucher.id);
    if (!ids.empty()) page.sales = find_sales(mysql, ids);
    return page;
}

Catalog::Page read_page(MySql& mysql, Catalog::Key key) {
    auto page = read_full_page(mysql, key);
    if (std::holds_alternative<ShopId>(key)) return page;
    // Of a campaign's sales, only the one that was asked for can be unlisted.
    const auto hidden = [&](const Sale& sale) { return is_hidden_in_mysql(mysql, sale); };
    if (std::ranges::none_of(page.sales, hidden)) return page;
    return {.withheld = std::make_shared<const Catalog::Page>(std::move(page))};
}

}  // namespace

Task<std::shared_ptr<const Catalog::Page>> Catalog::find(Key key) {
    constexpr std::size_t capacity = 10'000;
    if (entries_.size() >= 2 * capacity && !entries_.contains(key)) {
        // Ids that name nothing go first, so that made-up ones cannot push out real sales.
        std::erase_if(entries_, [](const auto& each) {
            const auto& page = each.second.page;
            return !each.second.loading && (!page || (page->vouchers.empty() && page->sales.empty()));
        });
        if (entries_.size() > capacity)
            std::erase_if(entries_, [](const auto& each) { return !each.second.loading; });
    }
    auto& entry = entries_[key];
    const std::int64_t edits = edits_;
    if (entry.edits == edits && (Clock::now() < entry.fresh_until || (entry.loading && entry.page)))
        co_return entry.page;
    if (std::exchange(entry.loading, true)) {
        Awaited<std::shared_ptr<const Page>> loaded_by_another;
        entry.waiting.push_back(&loaded_by_another);
        co_return co_await loaded_by_another;
    }

    const auto read = [key](Stores& stores) {
        std::shared_ptr<const Page> page;
        try_and_log("catalog_failed",
                    [&] { page = std::make_shared<const Page>(read_page(stores.mysql, key)); });
        return page;
    };
    const auto fresh = (co_await workers_.run(loop_, read)).value_or(nullptr);
    const auto page = fresh ? fresh : entry.page;
    const auto waiting = std::move(entry.waiting);
    entry = {.page = page,
             .fresh_until = Clock::now() + std::chrono::milliseconds{fresh ? 1000 : 250},
             .edits = edits};
    for (auto* other : waiting) other->deliver(page);
    co_return page;
}

}  // namespace seckill::purchase
