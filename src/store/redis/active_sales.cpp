#include "store/redis/active_sales.hpp"

#include "base/crypto.hpp"
#include "base/threads.hpp"
#include "store_lua.hpp"

namespace seckill {

void add_announcement(redis::Request& request, std::span<const KeyTag> sales) {
    static const redis::Script script{lua::announce_lua};
    if (sales.empty()) return;
    std::vector<std::string> key_tags;
    for (const auto sale : sales) key_tags.push_back(to_string(sale));
    request.call(script, {active_sales_key}, random_hex(), key_tags);
}

void announce(Redis& redis, std::span<const KeyTag> sales) {
    redis::Request request;
    add_announcement(request, sales);
    try_and_log("sales_not_announced", [&] { redis.execute(std::move(request)); });
}

std::optional<ActiveSales> active_sales(Redis& redis) {
    redis::Request request;
    request.add("HGETALL", active_sales_key);
    const auto replies = redis.try_execute(std::move(request));
    if (replies.front().failed()) return std::nullopt;
    const auto& pairs = replies.front().array();
    ActiveSales sales;
    for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
        if (const auto sale = parse_key_tag(pairs[at].text())) sales[*sale] = pairs[at + 1].text();
    }
    return sales;
}

void deactivate(Redis& redis, const ActiveSales& sales) {
    static const redis::Script script{lua::deactivate_lua};
    if (sales.empty()) return;
    std::vector<std::string> pairs;
    for (const auto& [sale, token] : sales) pairs.insert(pairs.end(), {to_string(sale), token});
    redis.call(script, {std::string{active_sales_key}}, pairs);
}

}  // namespace seckill
