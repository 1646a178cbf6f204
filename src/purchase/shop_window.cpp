#include "purchase/shop_window.hpp"

#include <algorithm>

#include "purchase/hidden_sales.hpp"
#include "store/redis/ask.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::purchase {
namespace {

ShopWindow::Reading offers_of(const Catalog::Page& found, const redis::Replies& inspections) {
    const auto& page = found.in_full();
    Offers offers;
    for (const auto& voucher : page.vouchers) {
        auto& offer = offers.emplace_back(Offer{voucher});
        const auto sale = std::ranges::lower_bound(page.sales, voucher.id, {}, &Sale::id);
        if (sale == page.sales.end() || sale->id != voucher.id) continue;
        const auto live = read_inspection(inspections.at(sale - page.sales.begin()));
        if (found.withheld && sale->terms.status != Terms::listed && is_hidden_in_redis(live))
            return std::make_shared<const Offers>();
        offer.standing = standing_of(*sale, live);
        offer.loaded = sale->retired || (live && live->loaded());
    }
    return std::make_shared<const Offers>(std::move(offers));
}

}  // namespace

Task<ShopWindow::Reading> ShopWindow::read(Catalog::Key key) {
    const auto page = co_await catalog_.find(std::move(key));
    if (!page) co_return nullptr;
    if (page->in_full().sales.empty()) co_return offers_of(*page, {});
    co_return co_await stocks_.get(page);
}

Task<ShopWindow::Stocks::Reading> ShopWindow::read_stock(Catalog::Found page) {
    redis::Request request;
    for (const auto& sale : page->in_full().sales) add_inspection(request, keys_, sale.key_tag());
    const auto inspections = co_await ask(redis_, std::move(request));
    // Reading a long page without a pause would keep Redis and this loop from the buyers.
    const auto rest = (std::ssize(inspections) / 10) * std::chrono::milliseconds{2};
    co_return {.value = offers_of(*page, inspections), .rest = rest};
}

}  // namespace seckill::purchase
