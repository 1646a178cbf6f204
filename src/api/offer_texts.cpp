#include "api/offer_texts.hpp"

#include <algorithm>

#include <fmt/ranges.h>
#include <boost/json/serialize.hpp>

#include "api/envelope.hpp"
#include "api/views.hpp"

namespace seckill::api {

http::SharedText OfferTexts::list_for_hmdp(const purchase::ShopWindow::Reading& offers) {
    if (last_list_.first != offers) {
        boost::json::array list;
        for (const auto& offer : *offers) list.push_back(to_hmdp_json(offer, zone_));
        last_list_ = {offers, http::SharedText::of(success(std::move(list)).body)};
    }
    return last_list_.second;
}

std::string OfferTexts::of(const purchase::Offer& offer, ServerTime time) const {
    auto view = to_json(offer, zone_);
    if (time == ServerTime::left_out) view.erase("serverTime");
    return boost::json::serialize(view);
}

std::shared_ptr<const OfferTexts::Texts> OfferTexts::of_others(const Sizes& sizes, ServerTime time) {
    if (!sizes.of_campaign) return std::make_shared<const Texts>();
    auto& [reading, texts] = last_campaign_.at(static_cast<std::size_t>(time));
    if (std::exchange(reading, sizes.of_campaign) != sizes.of_campaign) {
        Texts made;
        for (const auto& offer : *reading) made.emplace_back(offer.voucher.id, of(offer, time));
        texts = std::make_shared<const Texts>(std::move(made));
    }
    return texts;
}

std::string OfferTexts::list_of(const Sizes& sizes, const Texts& others, ServerTime time) const {
    const auto& own = sizes.own->front();
    const auto own_text = of(own, time);
    std::vector<std::string_view> items;
    std::size_t older = 0;
    for (const auto& [id, text] : others) {
        if (id == own.voucher.id || items.size() == purchase::Catalog::Campaign::most_others) continue;
        items.emplace_back(text);
        if (id < own.voucher.id) ++older;
    }
    items.emplace(items.begin() + static_cast<std::ptrdiff_t>(older), own_text);
    return fmt::format("[{}]", fmt::join(items, ","));
}

}  // namespace seckill::api
