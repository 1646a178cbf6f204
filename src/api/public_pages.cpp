#include "api/public_pages.hpp"

#include <fmt/compile.h>

#include "api/envelope.hpp"
#include "api/views.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {
namespace {

constexpr std::chrono::seconds page_lasts{1};

/// The same on every gateway.
std::string etag_of(std::string_view content) {
    return fmt::format("\"{}\"", to_hex(sha256(content).substr(0, 16)));
}

/// Without its body, which a cache that has this edition does not need.
http::Response cacheable(std::string_view etag, bool is_final, std::string_view known) {
    return {.status = known == "*" || known.find(etag) != std::string_view::npos ? 304 : 200,
            .headers = fmt::format(FMT_COMPILE("Cache-Control: public, max-age={}\r\nETag: {}\r\n"),
                                   is_final ? "31536000, immutable" : "1", etag),
            .is_public = true};
}

/// Of making one sale's page from the texts of its campaign, and of the second reading that it took.
Turns::Cost cost_of(const OfferTexts::Texts& others) {
    return Turns::from_a_store + Turns::Cost{2 * std::ssize(others)};
}

}  // namespace

PublicPages::PublicPages(boost::asio::io_context& loop, const Site& site, purchase::Gateway* gateway,
                         Workers& workers, Turns& turns)
    : loop_{loop},
      site_{site},
      gateway_{gateway},
      workers_{workers},
      turns_{turns},
      texts_{site.zone},
      statuses_{loop, std::bind_front(&PublicPages::read_status, this)},
      draws_{loop, std::bind_front(&PublicPages::read_draw, this)},
      parts_{loop, std::bind_front(&PublicPages::read_part, this)} {}

Task<http::Response> PublicPages::shop(ShopId shop) {
    const auto offers = co_await gateway_->read_offers(shop);
    co_return offers ? http::Response{.shared_body = texts_.list_for_hmdp(offers)} : refusal(Outcome::busy);
}

Task<http::Response> PublicPages::sale(SaleId sale) {
    const auto offers = co_await gateway_->read_offers(sale);
    if (offers && !offers->empty() && offers->front().standing)
        co_return success(to_json(offers->front(), site_.zone));
    co_return refusal(offers ? Outcome::no_such_sale : Outcome::busy);
}

Task<http::Response> PublicPages::campaign(SaleId sale) {
    const auto sizes = co_await read_sizes(sale);
    if (!sizes) co_return refusal(sizes.error());
    const auto others = texts_.of_others(*sizes, ServerTime::shown);
    co_await turns_.take(&texts_, cost_of(*others));
    co_return {.body = fmt::format(R"({{"success":true,"data":{}}})",
                                   texts_.list_of(*sizes, *others, ServerTime::shown))};
}

Task<http::Response> PublicPages::status(SaleId sale, std::string_view known) {
    co_return reply_with(co_await statuses_.get(sale), known);
}

Task<http::Response> PublicPages::draw(SaleId sale, std::string_view known) {
    co_return reply_with(co_await draws_.get(sale), known);
}

Task<http::Response> PublicPages::manifest(SaleId sale, std::string_view known) {
    const auto page = co_await draws_.get(sale);
    if (!page || !page->draw) co_return reply_with(page, known);
    const auto& draw = *page->draw;
    if (!draw.manifest_hash)
        co_return reply_with(page_of(reply_to_buyer(Denied{Denial::draw_pending}, site_.language).body),
                             known);
    auto response = cacheable(etag_of(*draw.manifest_hash), page->is_final(), known);
    if (response.status == 304) co_return response;

    const auto download =
        std::make_shared<Download>(PartName{sale, *draw.manifest_hash, 0}, draw.entries.value_or(0));
    const auto first = co_await next_part(download);
    if (!first) co_return refusal(Outcome::busy);
    response.content_type = "text/plain; charset=utf-8";
    response.shared_body = *first;
    if (download->lines_left > 0)
        response.more = [this, download](auto send) { send_part(tasks_, *this, download, std::move(send)); };
    co_return response;
}

Task<tl::expected<Sizes, Outcome>> PublicPages::read_sizes(SaleId sale) {
    Sizes sizes{.own = co_await gateway_->read_offers(sale)};
    if (!sizes.own) co_return tl::unexpected{Outcome::busy};
    if (sizes.own->empty() || !sizes.own->front().standing) co_return tl::unexpected{Outcome::no_such_sale};
    if (const auto& campaign = sizes.own->front().standing->terms.campaign) {
        purchase::Catalog::Key key = purchase::Catalog::Campaign{*campaign};
        sizes.of_campaign = co_await gateway_->read_offers(std::move(key));
        if (!sizes.of_campaign) co_return tl::unexpected{Outcome::busy};
    }
    co_return sizes;
}

Task<PublicPages::Pages::Reading> PublicPages::read_status(SaleId sale) {
    const auto sizes = co_await read_sizes(sale);
    if (!sizes) co_return refusing(sizes.error());
    const auto others = texts_.of_others(*sizes, ServerTime::left_out);
    co_await turns_.take(&texts_, cost_of(*others));
    auto own = texts_.of(sizes->own->front(), ServerTime::left_out);
    own.pop_back();
    auto body = fmt::format(
        R"({{"success":true,"data":{},"currencyDigits":{},"sizes":{}}}}})", own, site_.currency.digits(),
        sizes->of_campaign ? texts_.list_of(*sizes, *others, ServerTime::left_out) : "[]");
    co_return {page_of(std::move(body)), page_lasts};
}

/// Each caller gets a reading that is newer than their request.
Task<PublicPages::Pages::Reading> PublicPages::read_draw(SaleId sale) {
    if (const auto obstacle = co_await gateway_->why_not_public(sale)) co_return refusing(*obstacle);
    const auto read = [this, sale](Stores& stores) {
        const auto row = find_sale(stores.mysql, sale);
        const auto draw = row && row->terms.draw_time ? line::find_draw(stores.mysql, sale) : std::nullopt;
        const auto reply =
            draw ? success(to_json(*row, *draw, site_.zone))
                 : reply_to_buyer(Denied{row ? Denial::no_draw : Denial::no_such_sale}, site_.language);
        return Page{http::SharedText::of(reply.body), etag_of(reply.body), draw};
    };
    const auto job = [&](Stores& stores) {
        Pages::Value page;
        try_and_log("request_failed", [&] {
            Page found;
            stores.mysql.read([&] { found = read(stores); });
            page = std::make_shared<const Page>(std::move(found));
        });
        return page;
    };
    co_return {.value = (co_await workers_.run(loop_, job)).value_or(nullptr),
               .rest = std::chrono::milliseconds{10}};
}

Task<PublicPages::Parts::Reading> PublicPages::read_part(PartName name) {
    const auto job = [&name](Stores& stores) {
        Parts::Value part;
        const auto& [sale, hash, number] = name;
        try_and_log("export_failed", [&] {
            auto text = line::manifest_part(stores.mysql, sale, hash, number);
            const auto lines = std::ranges::count(text, '\n');
            if (text.empty()) throw std::runtime_error{"MySQL lacks a part of a manifest"};
            part = std::make_shared<const Part>(std::move(text), lines);
        });
        return part;
    };
    // Under its hash, a part never changes.
    co_return {.value = (co_await workers_.run(loop_, job)).value_or(nullptr),
               .lasts = std::chrono::hours{1},
               .is_large = true};
}

/// Empty after the last, and nothing if one is missing: a cache must not keep a short manifest for good.
Task<std::optional<http::SharedText>> PublicPages::next_part(std::shared_ptr<Download> download) {
    if (download->lines_left <= 0) co_return http::SharedText{};
    const auto part = co_await parts_.get(download->next);
    if (!part) co_return std::nullopt;
    ++std::get<std::int64_t>(download->next);
    download->lines_left -= part->lines;
    co_return http::SharedText{std::shared_ptr<const std::string>{part, &part->text}};
}

Tasks::Started PublicPages::send_part(Tasks& /*owner*/, PublicPages& self, std::shared_ptr<Download> download,
                                      std::function<void(std::optional<http::SharedText>)> send) {
    const auto part = co_await self.next_part(std::move(download));
    if (part) co_await self.turns_.take(&self.parts_, Turns::of_sending(part->text.size()));
    send(part);
}

PublicPages::Pages::Value PublicPages::page_of(std::string body) {
    auto etag = etag_of(body);
    return std::make_shared<const Page>(http::SharedText::of(std::move(body)), std::move(etag));
}

http::Response PublicPages::refusal(Outcome outcome) const {
    return reply_to_buyer(Verdict{outcome}, site_.language);
}

/// A cache may keep that there is no such sale, which a crowd asks just before it appears, but never `busy`.
PublicPages::Pages::Reading PublicPages::refusing(Outcome outcome) const {
    if (outcome == Outcome::busy) return {};
    return {page_of(refusal(outcome).body)};
}

http::Response PublicPages::reply_with(const Pages::Value& page, std::string_view known) const {
    if (!page) return refusal(Outcome::busy);
    auto response = cacheable(page->etag, page->is_final(), known);
    if (response.status == 200) response.shared_body = page->body;
    return response;
}

}  // namespace seckill::api
