#include "purchase/shop_window.hpp"

#include <algorithm>

#include "purchase/hidden_sales.hpp"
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
    const auto page = co_await catalog_.find(key);
    if (!page) co_return nullptr;
    if (page->in_full().sales.empty()) co_return offers_of(*page, {});
    Awaited<Reading> reading;
    const auto [entry, first] = waiting_.try_emplace(page);
    entry->second.push_back(&reading);
    if (first) read_for_waiting(page);
    co_return co_await reading;
}

void ShopWindow::read_for_waiting(const std::shared_ptr<const Catalog::Page>& page) {
    auto readers = std::exchange(waiting_.at(page), {});
    if (readers.empty()) {
        waiting_.erase(page);
        return;
    }
    redis::Request request;
    for (const auto& sale : page->in_full().sales) add_inspection(request, keys_, sale.place());
    redis_.send(std::move(request),
                [this, page, readers = std::move(readers)](const redis::Replies& replies) {
                    const auto offers = offers_of(*page, replies);
                    for (auto* reader : readers) reader->deliver(offers);
                    read_for_waiting(page);
                });
}

}  // namespace seckill::purchase
