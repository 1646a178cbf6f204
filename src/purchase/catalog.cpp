#include "purchase/catalog.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "purchase/hidden_sales.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::purchase {
namespace {

constexpr std::size_t pages_kept = 10'000;

Catalog::Page read_campaign(Reader& mysql, SaleId id) {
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

Catalog::Page read_full_page(Reader& mysql, Catalog::Key key) {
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

Catalog::Page read_page(Records& mysql, Catalog::Key key) {
    Catalog::Page page;
    mysql.read([&] { page = read_full_page(mysql, key); });
    if (std::holds_alternative<ShopId>(key)) return page;
    // Of a campaign's sales, only the one that was asked for can be unlisted.
    const auto hidden = [&](const Sale& sale) { return is_hidden_in_mysql(mysql, sale); };
    if (std::ranges::none_of(page.sales, hidden)) return page;
    return {.withheld = std::make_shared<const Catalog::Page>(std::move(page))};
}

}  // namespace

Catalog::Entry::Entry(Catalog& catalog, Key key)
    : readers{catalog.loop_, {}, /*busy=*/nullptr, std::bind_front(&Catalog::refresh, &catalog, key)} {}

Task<Catalog::Found> Catalog::find(Key key) {
    if (entries_.size() >= 2 * pages_kept && !entries_.contains(key)) make_room();
    auto& entry = entries_.try_emplace(key, *this, key).first->second;
    const std::int64_t edits = edits_;
    // One reader waits for a page that has grown old, and the others make do with it meanwhile.
    const bool usable = Clock::now() < entry.fresh_until || (entry.page && !entry.readers.idle());
    if (entry.edits == edits && usable) co_return entry.page;
    co_return co_await entry.readers.submit(edits);
}

void Catalog::make_room() {
    // Ids that name nothing go first, so that made-up ones cannot push out real sales.
    std::erase_if(entries_, [](const auto& each) {
        const auto& page = each.second.page;
        return each.second.readers.idle() && (!page || (page->vouchers.empty() && page->sales.empty()));
    });
    if (entries_.size() > pages_kept)
        std::erase_if(entries_, [](const auto& each) { return each.second.readers.idle(); });
}

Task<std::vector<Catalog::Found>> Catalog::refresh(Key key, std::span<const std::int64_t> edits_wanted) {
    auto& entry = entries_.at(key);
    // Those who came during the last reading need no other, unless an edit came before them.
    if (entry.edits < edits_wanted.back() || Clock::now() >= entry.fresh_until) {
        const std::int64_t edits = edits_;
        const auto read = [key](Stores& stores) {
            Found page;
            try_and_log("catalog_failed",
                        [&] { page = std::make_shared<const Page>(read_page(stores.mysql, key)); });
            return page;
        };
        const auto fresh = (co_await workers_.run(loop_, read)).value_or(nullptr);
        if (fresh) entry.page = fresh;
        entry.fresh_until = Clock::now() + std::chrono::milliseconds{fresh ? 1000 : 250};
        entry.edits = edits;
    }
    co_return std::vector<Found>(edits_wanted.size(), entry.page);
}

}  // namespace seckill::purchase
