#include <array>

#include "api/envelope.hpp"
#include "api/public_pages.hpp"
#include "api/route.hpp"

namespace seckill::api {
namespace {

template <auto Page, typename Id = SaleId>
Task<http::Response> show_live(const Call& call) {
    return std::invoke(Page, *call.context.pages, call.id<Id>());
}

template <auto Page>
Task<http::Response> show_for_caches(const Call& call) {
    return std::invoke(Page, *call.context.pages, call.id<SaleId>(), call.request.if_none_match);
}

Task<http::Response> show_time(const Call& call) {
    const auto now = co_await call.context.gateway->read_time();
    co_return success(boost::json::object{{"serverTime", call.zone().format(now)}});
}

}  // namespace

std::span<const Route> public_routes() {
    static constexpr std::array routes{
        Route{"GET", "/voucher/seckill/{voucherId}/status", Access::anyone,
              show_for_caches<&PublicPages::status>},
        Route{"GET", "/time", Access::anyone, show_time},
        Route{"GET", "/voucher/list/{shopId}", Access::anyone, show_live<&PublicPages::shop, ShopId>}.costing(
            Turns::from_a_store),
        Route{"GET", "/voucher/seckill/{voucherId}", Access::anyone, show_live<&PublicPages::sale>}.costing(
            Turns::from_a_store),
        Route{"GET", "/voucher/seckill/{voucherId}/campaign", Access::anyone,
              show_live<&PublicPages::campaign>}
            .costing(Turns::from_a_store),
        Route{"GET", "/voucher/seckill/{voucherId}/draw", Access::anyone, show_for_caches<&PublicPages::draw>}
            .costing(Turns::from_a_store),
        Route{"GET", "/voucher/seckill/{voucherId}/draw/manifest", Access::anyone,
              show_for_caches<&PublicPages::manifest>}
            .costing(Turns::from_a_store),
    };
    return routes;
}

}  // namespace seckill::api
