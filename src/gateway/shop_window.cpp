#include "gateway/shop_window.hpp"

#include <algorithm>

#include "stock/sales.hpp"

namespace seckill::gateway {
namespace {

Offers offers_of(const Catalog::Page& page, const redis::Replies& inspections) {
    Offers offers;
    for (const auto& voucher : page.vouchers) {
        auto& offer = offers.emplace_back(Offer{voucher});
        const auto sale = std::ranges::lower_bound(page.sales, voucher.id, {}, &domain::Sale::id);
        if (sale == page.sales.end() || sale->id != voucher.id) continue;
        offer.standing =
            standing_of(*sale, stock::read_inspection(inspections.at(sale - page.sales.begin())));
    }
    return offers;
}

}  // namespace

void ShopWindow::read(Catalog::Key key, Done done) {
    catalog_.find(key, [this, done = std::move(done)](const std::shared_ptr<const Catalog::Page>& page) {
        if (!page || page->sales.empty()) {
            done(page ? std::optional{offers_of(*page, {})} : std::nullopt);
            return;
        }
        const auto [entry, first] = waiting_.try_emplace(page);
        entry->second.push_back(done);
        if (first) read_for_waiting(page);
    });
}

void ShopWindow::read_for_waiting(const std::shared_ptr<const Catalog::Page>& page) {
    auto readers = std::exchange(waiting_.at(page), {});
    if (readers.empty()) {
        waiting_.erase(page);
        return;
    }
    redis::Request request;
    for (const auto& sale : page->sales) stock::add_inspection(request, keys_, sale.id);
    redis_.send(std::move(request),
                [this, page, readers = std::move(readers)](const redis::Replies& replies) {
                    const std::optional offers = offers_of(*page, replies);
                    for (const auto& done : readers) done(offers);
                    read_for_waiting(page);
                });
}

}  // namespace seckill::gateway
