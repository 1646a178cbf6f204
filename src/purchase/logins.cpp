#include "purchase/logins.hpp"

#include <fmt/core.h>

namespace seckill::purchase {

void create_sessions(Redis& redis, std::span<const Session> sessions, std::chrono::milliseconds lifetime) {
    redis::Request request;
    for (const auto& [token, buyer, nick_name, icon] : sessions) {
        const auto key = fmt::format("{}{}", session_prefix, token);
        request.add("HSET", key, "id", buyer, "nickName", nick_name, "icon", icon)
            .add("PEXPIRE", key, lifetime.count());
    }
    redis.execute(std::move(request));
}

std::int64_t remove_sessions(Redis& redis, std::string_view prefix) {
    std::int64_t removed = 0;
    const auto pattern = fmt::format("{}{}*", session_prefix, prefix);
    redis.for_each_master([&](const redis::Address&, redis::BlockingClient& master) {
        std::string cursor = "0";
        do {
            redis::Request scan;
            scan.add_keyless("SCAN", cursor, "MATCH", pattern, "COUNT", 5000);
            const auto page = master.execute(std::move(scan)).front().array();
            redis::Request removal;
            for (const auto& key : page.at(1).array()) removal.add("UNLINK", key.text());
            for (const auto& reply : redis.execute(std::move(removal))) removed += reply.integer();
            cursor = page.at(0).text();
        } while (cursor != "0");
    });
    return removed;
}

}  // namespace seckill::purchase
