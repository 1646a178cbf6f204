#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "api/site.hpp"
#include "http/message.hpp"
#include "purchase/shop_window.hpp"

namespace seckill::api {

/// One sale, and the listed sales of its campaign, which may include it.
struct Sizes {
    purchase::ShopWindow::Reading own;
    /// Null without a campaign.
    purchase::ShopWindow::Reading of_campaign;
};

enum class ServerTime : std::uint8_t { shown, left_out };

/// Spells offers as JSON, once for each reading. All who share a reading get it one after the other, so it is
/// enough to remember the last.
class OfferTexts {
public:
    using Texts = std::vector<std::pair<SaleId, std::string>>;

    explicit OfferTexts(const Zone& zone) : zone_{zone} {}

    /// The whole reply.
    http::SharedText list_for_hmdp(const purchase::ShopWindow::Reading& offers);
    [[nodiscard]] std::string of(const purchase::Offer& offer, ServerTime time) const;
    std::shared_ptr<const Texts> of_others(const Sizes& sizes, ServerTime time);
    /// An array of the sale and the oldest hundred others, by id.
    [[nodiscard]] std::string list_of(const Sizes& sizes, const Texts& others, ServerTime time) const;

private:
    const Zone& zone_;
    std::pair<purchase::ShopWindow::Reading, http::SharedText> last_list_;
    std::array<std::pair<purchase::ShopWindow::Reading, std::shared_ptr<const Texts>>, 2> last_campaign_;
};

}  // namespace seckill::api
