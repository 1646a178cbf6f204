#include <array>

#include "http/routes/order_replies.hpp"

namespace seckill::http {
namespace {

using domain::Outcome;
using operations::Stores;

void buy(const Call& call, const Responder& respond) {
    const auto& site = call.context.site;
    call.context.gateway->buy(call.id<domain::SaleId>(), call.request.authorization,
                              site.proxies.client_of(call.request),
                              [respond, language = site.language](domain::Verdict verdict) {
                                  respond(reply_to_buyer(verdict, language));
                              });
}

void show_profile(const Call& call, const Responder& respond) {
    call.context.gateway->read_profile(
        call.request.authorization, [respond, language = call.context.site.language](const auto& profile) {
            if (!profile) {
                respond(reply_to_buyer({profile.error()}, language));
                return;
            }
            respond(success(
                {{"id", number(profile->id)}, {"nickName", profile->nick_name}, {"icon", profile->icon}}));
        });
}

void list_offers(const Call& call, const Responder& respond) {
    call.context.gateway->read_offers(call.id<domain::ShopId>(),
                                      [respond, &site = call.context.site](const auto& offers) {
                                          if (!offers) {
                                              respond(reply_to_buyer({Outcome::busy}, site.language));
                                              return;
                                          }
                                          boost::json::array list;
                                          for (const auto& offer : *offers)
                                              list.push_back(to_hmdp_json(offer, site.zone));
                                          respond(success(std::move(list)));
                                      });
}

void show_offer(const Call& call, const Responder& respond) {
    call.context.gateway->read_offers(
        call.id<domain::SaleId>(), [respond, &site = call.context.site](const auto& offers) {
            if (offers && !offers->empty() && offers->front().standing) {
                respond(success(to_json(offers->front(), site.zone)));
            } else {
                respond(reply_to_buyer({offers ? Outcome::no_such_sale : Outcome::busy}, site.language));
            }
        });
}

Reply show_latest_order(const Call& call, Stores& stores) {
    return order_reply(call, operations::latest_order(stores, call.id<domain::SaleId>(), call.buyer));
}

Reply list_own_orders(const Call& call, Stores& stores) {
    auto filter = read_order_filter(call.query());
    filter.buyer = call.buyer;
    filter.newest_first = true;
    return order_page(call, stores, filter);
}

Reply show_own_order(const Call& call, Stores& stores) {
    return order_reply(call, operations::find_order(stores, call.id<domain::OrderId>(), call.buyer));
}

Reply cancel_own_order(const Call& call, Stores& stores) {
    return order_reply(call, operations::change_order(stores, {.order = call.id<domain::OrderId>(),
                                                               .change = domain::Change::cancel,
                                                               .actor = std::string{domain::by_buyer},
                                                               .buyer = call.buyer}));
}

}  // namespace

std::span<const Route> buyer_routes() {
    // `buy` and `show_profile` check the session themselves.
    static constexpr std::array routes{
        Route{"POST", "/voucher-order/seckill/{voucherId}", Access::anyone, buy},
        Route{"GET", "/voucher-order/seckill/{voucherId}", Access::buyer, show_latest_order},
        Route{"GET", "/voucher-order/of/me", Access::buyer, list_own_orders},
        Route{"GET", "/voucher-order/{orderId}", Access::buyer, show_own_order},
        Route{"POST", "/voucher-order/{orderId}/cancel", Access::buyer, cancel_own_order},
        Route{"GET", "/user/me", Access::anyone, show_profile},
        Route{"GET", "/voucher/list/{shopId}", Access::anyone, list_offers},
        Route{"GET", "/voucher/seckill/{voucherId}", Access::anyone, show_offer},
    };
    return routes;
}

}  // namespace seckill::http
