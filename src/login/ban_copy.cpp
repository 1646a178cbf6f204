#include "login/ban_copy.hpp"

#include <algorithm>

#include "login_lua.hpp"

namespace seckill::login {
namespace {

constexpr std::size_t page_size = 2000;

template <typename... Arguments>
redis::Reply step(Redis& redis, std::string_view name, const Arguments&... arguments) {
    static const redis::Script script{lua::bans_lua};
    return redis.call(script,
                      {"seckill:{bans}:head", std::string{banned_buyers_key}, "seckill:{bans}:staged"}, name,
                      redis::ServerHistory{}, arguments...);
}

}  // namespace

std::optional<BanNews> read_ban_copy(Redis& redis, Reading reading, BanCursor cursor) {
    BanNews news{.cursor = cursor};
    for (;;) {
        const auto reply = step(redis, "read", news.cursor.epoch, news.cursor.after,
                                reading == Reading::buyers_too ? page_size : 0);
        const auto& parts = reply.array();
        if (parts.empty()) return std::nullopt;
        if (parts.at(1).integer() != news.cursor.epoch) {
            news.replaces_all = true;
            news.buyers.clear();
        }
        news.edition = parts.at(0).integer();
        news.size = parts.at(2).integer();
        news.cursor = {parts.at(1).integer(), parts.at(3).integer()};
        const auto page = std::span{parts}.subspan(4);
        for (const auto& buyer : page) news.buyers.push_back(BuyerId{buyer.integer()});
        if (page.size() < page_size) return news;
    }
}

bool change_ban_copy(Redis& redis, std::int64_t before, std::int64_t edition, BuyerId buyer, bool is_banned) {
    return step(redis, "change", before, edition, buyer, is_banned).integer() == 1;
}

void replace_ban_copy(Redis& redis, std::int64_t edition, std::int64_t epoch,
                      std::span<const BuyerId> buyers) {
    for (std::size_t at = 0; at == 0 || at < buyers.size(); at += page_size)
        step(redis, "stage", epoch, at, buyers.subspan(at, std::min(page_size, buyers.size() - at)));
    if (step(redis, "replace", epoch, edition, buyers.size()).integer() != 1)
        throw std::runtime_error{"Redis lost the bans while they were being copied"};
}

}  // namespace seckill::login
