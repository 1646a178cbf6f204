#include "store/redis/campaign.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "store_lua.hpp"

namespace seckill {

bool campaign_record_is_sound(Redis& redis, std::span<const Sale> sales, std::string_view history) {
    std::vector<std::string> shares;
    for (const auto& sale : sales) shares.push_back(fmt::format("taken:{}", sale.id));
    const auto key = redis.keys().of(sales.front().key_tag(), Key::campaign);
    const auto reply = redis.try_execute(redis::Request{}.add("HMGET", key, "#", "taken", shares)).front();
    if (reply.failed() && !reply.error().message.starts_with("WRONGTYPE"))
        throw std::runtime_error{reply.error().message};
    if (reply.failed()) return false;

    const auto& fields = reply.array();
    const auto units_in = [](const redis::Reply& field) {
        return field.is_nil() ? 0 : parse_integer(field.text()).value_or(-1);
    };
    std::int64_t sum = 0;
    for (const auto& share : std::span{fields}.subspan(2)) sum += units_in(share);
    return !fields[0].is_nil() && fields[0].text() == history && units_in(fields[1]) == sum;
}

std::vector<BuyerId> wrong_in_campaign(Redis& redis, KeyTag sale, std::span<const BuyerId> buyers) {
    static const redis::Script script{lua::campaign_faults_lua};
    const auto reply = redis.call(script, redis.keys().up_to(sale), sale.sale, buyers);
    std::vector<BuyerId> wrong;
    for (std::size_t at = 0; at < reply.array().size(); at += 2)
        wrong.push_back(BuyerId{reply.array()[at].integer()});
    return wrong;
}

}  // namespace seckill
