#pragma once

#include <tuple>

#include "api/offer_texts.hpp"
#include "api/turns.hpp"
#include "base/shared_readings.hpp"
#include "http/message.hpp"
#include "purchase/gateway.hpp"

namespace seckill::api {

/// The replies that are the same for everybody, for one event loop. Each is made once for all who ask.
class PublicPages {
public:
    /// `gateway` is null in a process that has none of these routes.
    PublicPages(boost::asio::io_context& loop, const Site& site, purchase::Gateway* gateway, Workers& workers,
                Turns& turns);

    // These have a stock that is newer than the request, and no cache may keep them.
    Task<http::Response> shop(ShopId shop);
    Task<http::Response> sale(SaleId sale);
    Task<http::Response> campaign(SaleId sale);

    // These are for caches. They answer 304 if `known` names their ETag.
    Task<http::Response> status(SaleId sale, std::string_view known);
    Task<http::Response> draw(SaleId sale, std::string_view known);
    Task<http::Response> manifest(SaleId sale, std::string_view known);

private:
    struct Page {
        http::SharedText body;
        std::string etag;
        /// It will never change.
        bool is_final = false;
        /// Of a draw: whether it exists, and the hash of its manifest once it has one.
        bool is_draw = false;
        std::optional<std::string> manifest_hash;
    };
    using Pages = SharedReadings<SaleId, Page>;
    /// A sale, the hash of its manifest, and the number of a part.
    using PartName = std::tuple<SaleId, std::string, std::int64_t>;
    using Parts = SharedReadings<PartName, std::string>;

    Task<tl::expected<Sizes, Outcome>> read_sizes(SaleId sale);
    Task<Pages::Reading> read_status(SaleId sale);
    Task<Pages::Reading> read_draw(SaleId sale);
    Task<Parts::Reading> read_part(PartName name);
    static Tasks::Started send_part(Tasks& owner, PublicPages& self, PartName name,
                                    std::function<void(std::optional<http::SharedText>)> send);
    [[nodiscard]] http::Response refusal(Outcome outcome) const;
    [[nodiscard]] Pages::Reading refusing(Outcome outcome) const;
    [[nodiscard]] http::Response reply_with(const Pages::Value& page, std::string_view known) const;

    boost::asio::io_context& loop_;
    const Site& site_;
    purchase::Gateway* gateway_;
    Workers& workers_;
    Turns& turns_;
    OfferTexts texts_;
    Pages statuses_;
    Pages draws_;
    Parts parts_;
    Tasks tasks_;
};

}  // namespace seckill::api
