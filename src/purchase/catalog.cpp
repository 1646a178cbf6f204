#include "purchase/catalog.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "purchase/hidden_sales.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::purchase {
namespace {

constexpr std::size_t pages_kept = 10'000;

constexpr BatchLimits reading_limits{.size = 256, .patience = std::chrono::seconds{3}, .at_once = 2};

Catalog::Page read_campaign(Reader& mysql, const std::string& name) {
    Catalog::Page page{.sales = sales_of_campaign(mysql, name)};
    std::erase_if(page.sales, [](const Sale& sale) { return sale.terms.status != Terms::listed; });
    page.sales.resize(std::min(page.sales.size(), Catalog::Campaign::most_others + 1));
    std::vector<SaleId> ids;
    ids.reserve(page.sales.size());
    for (const auto& sale : page.sales) ids.push_back(sale.id);
    if (!ids.empty()) page.vouchers = find_vouchers(mysql, ids);
    return page;
}

Catalog::Page read_shop(Reader& mysql, ShopId shop) {
    Catalog::Page page{.vouchers = vouchers_of_shop(mysql, shop)};
    std::vector<SaleId> ids;
    ids.reserve(page.vouchers.size());
    for (const auto& voucher : page.vouchers) ids.push_back(voucher.id);
    if (!ids.empty()) page.sales = find_sales(mysql, ids);
    return page;
}

std::map<SaleId, Catalog::Page> read_sales(Reader& mysql, std::span<const Catalog::Key> keys) {
    std::vector<SaleId> ids;
    for (const auto& key : keys) {
        if (const auto* const id = std::get_if<SaleId>(&key)) ids.push_back(*id);
    }
    std::map<SaleId, Catalog::Page> pages;
    if (ids.empty()) return pages;
    for (auto& voucher : find_vouchers(mysql, ids)) pages[voucher.id].vouchers = {voucher};
    for (auto& sale : find_sales(mysql, ids)) {
        auto& page = pages[sale.id];
        page.sales = {sale};
        if (is_hidden_in_mysql(mysql, sale)) page = {.withheld = std::make_shared<const Catalog::Page>(page)};
    }
    return pages;
}

std::vector<Catalog::Found> read_pages(Reader& mysql, std::span<const Catalog::Key> keys) {
    auto of_sales = read_sales(mysql, keys);
    std::vector<Catalog::Found> pages;
    for (const auto& key : keys) {
        const auto* const sale = std::get_if<SaleId>(&key);
        const auto* const shop = std::get_if<ShopId>(&key);
        pages.push_back(std::make_shared<const Catalog::Page>(
            sale != nullptr   ? of_sales[*sale]
            : shop != nullptr ? read_shop(mysql, *shop)
                              : read_campaign(mysql, std::get<Catalog::Campaign>(key).name)));
    }
    return pages;
}

}  // namespace

Catalog::Catalog(boost::asio::io_context& loop, Workers& workers, const std::atomic<std::int64_t>& edits)
    : loop_{loop},
      workers_{workers},
      edits_{edits},
      readings_{loop, reading_limits, /*busy=*/nullptr, std::bind_front(&Catalog::read, this)} {}

Catalog::Entry::Entry(Catalog& catalog, const Key& key)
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
        const auto fresh = co_await readings_.submit(key);
        if (fresh) entry.page = fresh;
        entry.fresh_until = Clock::now() + std::chrono::milliseconds{fresh ? 1000 : 250};
        entry.edits = edits;
    }
    co_return std::vector<Found>(edits_wanted.size(), entry.page);
}

Task<std::vector<Catalog::Found>> Catalog::read(std::span<const Key> keys) {
    const auto job = [keys](Stores& stores) {
        std::vector<Found> pages;
        const auto read_all = [&] { pages = read_pages(stores.mysql, keys); };
        if (!try_and_log("catalog_failed", [&] { stores.mysql.read(read_all); })) pages.clear();
        return pages;
    };
    auto pages = (co_await workers_.run(loop_, job)).value_or(std::vector<Found>{});
    pages.resize(keys.size());
    co_return pages;
}

}  // namespace seckill::purchase
