#include "login/logins.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace seckill::login {
namespace {

constexpr std::string_view subject_prefix = "subject:";
constexpr std::string_view test_prefix = "test:";

std::string id_in_session(BuyerId buyer, std::string_view subject) {
    if (!subject.empty()) return fmt::format("{}{}", subject_prefix, subject);
    return fmt::format("{}{}", is_test_buyer(buyer) ? test_prefix : "", buyer);
}

/// Visits the keys of the sessions whose tokens start with `prefix`, page by page.
void scan_sessions(Redis& redis, std::string_view prefix,
                   const std::function<void(const redis::Reply::Array&)>& visit) {
    const auto pattern = fmt::format("{}{}*", session_prefix, prefix);
    redis.for_each_master([&](const redis::Address&, redis::BlockingClient& master) {
        std::string cursor = "0";
        do {
            redis::Request scan;
            scan.add_keyless("SCAN", cursor, "MATCH", pattern, "COUNT", 5000);
            const auto page = master.execute(std::move(scan)).front().array();
            visit(page.at(1).array());
            cursor = page.at(0).text();
        } while (cursor != "0");
    });
}

}  // namespace

std::string session_key(std::string_view token) {
    std::string key;
    key.reserve(session_prefix.size() + token.size());
    key.append(session_prefix).append(token);
    return key;
}

std::optional<Buyer> buyer_in_json(const boost::json::value& subject) {
    if (subject.is_string()) return buyer_named(subject.get_string());
    // From 2^53 up, a floating-point number may have been rounded to another user's.
    if (subject.is_double() && subject.get_double() >= 0x1p53) return std::nullopt;
    boost::json::error_code no_whole_number;
    const auto digits = std::to_string(subject.to_number<std::uint64_t>(no_whole_number));
    return no_whole_number ? std::nullopt : buyer_named(digits);
}

std::optional<Buyer> buyer_in_session(std::string_view id) {
    if (id.starts_with(subject_prefix)) return buyer_named(id.substr(subject_prefix.size()));
    if (id.starts_with(test_prefix)) {
        const auto tester = parse_id<BuyerId>(id.substr(test_prefix.size()));
        return tester && is_test_buyer(*tester) ? std::optional{Buyer{.id = *tester}} : std::nullopt;
    }
    const bool only_digits = std::ranges::all_of(id, [](char sign) { return sign >= '0' && sign <= '9'; });
    return only_digits ? buyer_named(id) : std::nullopt;
}

std::vector<std::string> groups_in_session(std::string_view groups) {
    std::vector<std::string> names;
    while (!groups.empty()) {
        const auto name = groups.substr(0, groups.find(','));
        if (!trim(name).empty()) names.emplace_back(trim(name));
        groups.remove_prefix(std::min(groups.size(), name.size() + 1));
    }
    return names;
}

void create_sessions(Redis& redis, std::span<const Session> sessions, std::chrono::milliseconds lifetime) {
    redis::Request request;
    for (const auto& [token, buyer, nick_name, icon, subject, groups] : sessions) {
        const auto key = session_key(token);
        request.add("HSET", key, "id", id_in_session(buyer, subject), "nickName", nick_name, "icon", icon);
        if (!groups.empty()) request.add("HSET", key, "groups", fmt::to_string(fmt::join(groups, ",")));
        request.add("PEXPIRE", key, lifetime.count());
    }
    redis.execute(std::move(request));
}

std::vector<std::string> sessions_of(Redis& redis, const Buyer& buyer) {
    std::set<std::string> tokens;
    scan_sessions(redis, "", [&](const redis::Reply::Array& keys) {
        redis::Request request;
        for (const auto& key : keys) request.add("HGET", key.text(), "id");
        const auto ids = redis.try_execute(std::move(request));
        for (std::size_t at = 0; at < keys.size(); ++at) {
            // Another program may keep a key of another type among them.
            if (ids[at].failed() && ids[at].error().message.starts_with("WRONGTYPE")) continue;
            const auto owner = ids[at].is_nil() ? std::nullopt : buyer_in_session(ids[at].text());
            if (owner && owner->id == buyer.id && owner->subject == buyer.subject)
                tokens.insert(keys[at].text().substr(session_prefix.size()));
        }
    });
    return {tokens.begin(), tokens.end()};
}

std::int64_t remove_sessions(Redis& redis, std::string_view prefix) {
    std::int64_t removed = 0;
    scan_sessions(redis, prefix, [&](const redis::Reply::Array& keys) {
        redis::Request removal;
        for (const auto& key : keys) removal.add("UNLINK", key.text());
        for (const auto& reply : redis.execute(std::move(removal))) removed += reply.integer();
    });
    return removed;
}

}  // namespace seckill::login
