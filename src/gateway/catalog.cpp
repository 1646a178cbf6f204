#include "gateway/catalog.hpp"

#include <boost/asio/post.hpp>

#include "operations/threads.hpp"
#include "records/sales.hpp"
#include "records/vouchers.hpp"

namespace seckill::gateway {
namespace {

Catalog::Page read_page(records::Connection& mysql, Catalog::Key key) {
    const auto* const sale = std::get_if<domain::SaleId>(&key);
    Catalog::Page page{.vouchers = sale != nullptr
                                       ? records::find_vouchers(mysql, {sale, 1})
                                       : records::vouchers_of_shop(mysql, std::get<domain::ShopId>(key))};
    std::vector<domain::SaleId> ids;
    if (sale != nullptr) ids.push_back(*sale);
    for (const auto& voucher : page.vouchers) ids.push_back(voucher.id);
    if (!ids.empty()) page.sales = records::find_sales(mysql, ids);
    return page;
}

}  // namespace

void Catalog::find(Key key, Done done) {
    constexpr std::size_t capacity = 10'000;
    if (entries_.size() >= capacity && !entries_.contains(key)) {
        std::erase_if(entries_, [](const auto& each) { return each.second.waiting.empty(); });
    }
    auto& entry = entries_[key];
    const std::int64_t edits = edits_;
    const bool loading = !entry.waiting.empty();
    if (entry.edits == edits && (Clock::now() < entry.fresh_until || (loading && entry.page))) {
        done(entry.page);
        return;
    }
    entry.waiting.push_back(std::move(done));
    if (loading) return;

    const bool accepted = workers_.submit([this, key, edits](operations::Stores& stores) {
        std::shared_ptr<const Page> page;
        operations::attempt("catalog_failed",
                            [&] { page = std::make_shared<const Page>(read_page(stores.mysql, key)); });
        boost::asio::post(loop_, [this, key, page, edits] { loaded(key, page, edits); });
    });
    if (!accepted) loaded(key, nullptr, edits);
}

void Catalog::loaded(Key key, std::shared_ptr<const Page> page, std::int64_t edits) {
    auto& entry = entries_.at(key);
    entry.fresh_until = Clock::now() + std::chrono::milliseconds{page ? 1000 : 250};
    entry.edits = edits;
    if (page) entry.page = std::move(page);
    const auto answer = entry.page;
    for (const auto& done : std::exchange(entry.waiting, {})) done(answer);
}

}  // namespace seckill::gateway
