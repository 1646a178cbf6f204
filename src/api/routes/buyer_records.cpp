#include <array>

#include "api/routes/order_replies.hpp"
#include "buyers/ban.hpp"
#include "buyers/erase.hpp"
#include "model/change.hpp"

// What the shop can see and do of one buyer. The routes that buyers call themselves are in buyers.cpp.
namespace seckill::api {
namespace {

Reply show_buyer(const Call& call, Stores& stores) {
    return success(to_json(buyers::look_up(stores, read_subject(call.text())), call.zone()));
}

Reply ban_buyer(const Call& call, Stores& stores) {
    const auto reason = call.has_body() ? call.body().text("reason", longest_reason) : std::nullopt;
    return buyers::ban(stores, read_subject(call.text()), reason, call.actor).map([&](const login::Ban& ban) {
        return Result{success(to_json(ban, call.zone()))};
    });
}

Reply lift_ban(const Call& call, Stores& stores) {
    return success(
        boost::json::object{{"lifted", login::lift_ban(stores, read_subject(call.text()).id, call.actor)}});
}

Reply erase_buyer(const Call& call, Stores& stores) {
    const auto buyer = read_subject(call.text());
    auto key = call.key();
    if (key) key->fingerprint = "erase";  // A digest of the path would go on telling who was erased.
    buyers::Erasure erased;
    const auto erase = [&] {
        return buyers::erase(stores, buyer, call.actor).map([&](const buyers::Erasure& erasure) {
            erased = erasure;
            return erased.orders;
        });
    };
    return noting_the_end(stores, key, erase).map([&](std::int64_t) {
        return Result{success(to_json(erased))};
    });
}

}  // namespace

std::span<const Route> buyer_record_routes() {
    static constexpr std::array<std::string_view, 1> reason{"reason"};
    constexpr Takes::Names none;
    static constexpr std::array routes{
        Route{"GET", "/admin/buyers/{subject}", Access::read, show_buyer, Lane::slow},
        Route{"DELETE", "/admin/buyers/{subject}", Access::sessions, erase_buyer, Lane::slow, takes_nothing},
        Route{"PUT",
              "/admin/buyers/{subject}/ban",
              Access::sessions,
              ban_buyer,
              Lane::usual,
              {.body = reason, .query = none}},
        Route{"DELETE",
              "/admin/buyers/{subject}/ban",
              Access::sessions,
              lift_ban,
              Lane::usual,
              {.body = reason, .query = none}},
    };
    return routes;
}

}  // namespace seckill::api
