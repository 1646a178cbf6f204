#pragma once

#include <tuple>

#include "api/offer_texts.hpp"
#include "api/turns.hpp"
#include "base/shared_readings.hpp"
#include "http/message.hpp"
#include "line/draw.hpp"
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
        std::optional<line::Draw> draw;

        [[nodiscard]] bool is_final() const { return draw && draw->seed; }
    };
    using Pages = SharedReadings<SaleId, Page>;
    /// A sale, the hash of its manifest, and the number of a part.
    using PartName = std::tuple<SaleId, std::string, std::int64_t>;
    struct Part {
        std::string text;
        std::int64_t lines = 0;
    };
    using Parts = SharedReadings<PartName, Part>;
    struct Download {
        PartName next;
        std::int64_t lines_left = 0;
    };

    Task<tl::expected<Sizes, Outcome>> read_sizes(SaleId sale);
    Task<Pages::Reading> read_status(SaleId sale);
    Task<Pages::Reading> read_draw(SaleId sale);
    Task<Parts::Reading> read_part(PartName name);
    Task<std::optional<http::SharedText>> next_part(std::shared_ptr<Download> download);
    static Tasks::Started send_part(Tasks& owner, PublicPages& self, std::shared_ptr<Download> download,
                                    std::function<void(std::optional<http::SharedText>)> send);
    static Pages::Value page_of(std::string body);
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
