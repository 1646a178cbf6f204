#include "login/logins.hpp"

#include <array>

#include <boost/json/parse.hpp>

#include "api/envelope.hpp"
#include "api/route.hpp"
#include "base/crypto.hpp"
#include "login/ended_logins.hpp"

namespace seckill::api {
namespace {

/// `id` must look like a number, but names the buyer as it is written, just as `subject` does.
Buyer read_buyer(const Input& fields) {
    const bool has_id = fields.id<BuyerId>("id").has_value();
    const bool has_subject = fields.find("subject") != nullptr;
    if (!has_id && !has_subject) throw Invalid{"id", "is required, or else subject"};
    if (has_id && has_subject) throw Invalid{"subject", "takes the place of id; give only one of them"};
    const std::string_view field = has_id ? "id" : "subject";
    const auto buyer = login::buyer_in_json(*fields.find(field));
    if (!buyer) throw Invalid{field, "must be a user's number, or text of 1 to 255 bytes"};
    return *buyer;
}

std::vector<std::string> read_groups(const Input& fields) {
    const auto* const given = fields.find("groups");
    if (given == nullptr) return {};
    const auto& list = *given;
    if (!list.is_array() || list.get_array().size() > 100)
        throw Invalid{"groups", "must be a list of at most 100 names"};
    std::vector<std::string> groups;
    for (const auto& item : list.get_array()) {
        const auto name = item.is_string() ? trim(item.get_string()) : "";
        if (name.empty() || name.size() > 255 || name.find(',') != std::string_view::npos)
            throw Invalid{"groups", "must hold names of 1 to 255 bytes, without commas"};
        groups.emplace_back(name);
    }
    return groups;
}

Reply create_session(const Call& call, Stores& stores) {
    const auto& fields = call.body();
    const auto buyer = read_buyer(fields);
    const login::Session session{.token = random_hex(),
                                 .buyer = buyer.id,
                                 .nick_name = fields.text("nickName", 32).value_or(""),
                                 .icon = fields.text("icon", 255).value_or(""),
                                 .subject = buyer.subject,
                                 .groups = read_groups(fields)};
    fields.refuse_slips();
    login::create_sessions(stores.redis, {&session, 1}, call.context.site.session_ttl);
    return success(boost::json::string{session.token});
}

Reply end_session(const Call& call, Stores& stores) {
    const auto token = call.body().filled_text("token", 256);
    return success(
        boost::json::object{{"ended", login::end_session(stores, token, call.context.site.session_ttl)}});
}

}  // namespace

std::span<const Route> login_routes() {
    static constexpr std::array routes{
        Route{"POST", "/admin/sessions", Access::sessions, create_session},
        Route{"DELETE", "/admin/sessions", Access::sessions, end_session},
    };
    return routes;
}

}  // namespace seckill::api
