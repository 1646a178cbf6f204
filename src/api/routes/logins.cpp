#include "purchase/logins.hpp"

#include <array>

#include "api/envelope.hpp"
#include "api/route.hpp"
#include "base/crypto.hpp"

namespace seckill::api {
namespace {

Reply create_session(const Call& call, Stores& stores) {
    const auto fields = call.body();
    const purchase::Session session{.token = random_hex(),
                                    .buyer = required(fields.id<BuyerId>("id"), "id"),
                                    .nick_name = fields.text("nickName", 32).value_or(""),
                                    .icon = fields.text("icon", 255).value_or("")};
    purchase::create_sessions(stores.redis, {&session, 1}, call.context.site.session_ttl);
    return success(boost::json::string{session.token});
}

}  // namespace

std::span<const Route> login_routes() {
    static constexpr std::array routes{
        Route{"POST", "/admin/sessions", Access::sessions, create_session},
    };
    return routes;
}

}  // namespace seckill::api
