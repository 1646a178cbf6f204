#include "store/redis/holders.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "store/redis/live_sale.hpp"
#include "store_lua.hpp"

namespace seckill {
namespace {

template <Id T>
std::optional<T> id_in(const redis::Reply& reply) {
    return reply.is_nil() ? std::nullopt : parse_id<T>(reply.text());
}

/// An order without details is one unit at the sale's first price.
Claim claim_in(SaleId sale, Holder holder, const redis::Reply& first_price, const redis::Reply& details) {
    Claim claim{sale, holder.buyer, holder.order};
    if (!first_price.is_nil()) claim.price = parse_integer(first_price.text());
    if (details.is_nil()) return claim;
    std::string_view words = details.text();
    take_details(words, claim);
    return claim;
}

}  // namespace

std::vector<Holding> holdings(Redis& redis, KeyTag sale, std::span<const BuyerId> buyers) {
    static const redis::Script script{lua::holdings_lua};
    if (buyers.empty()) return {};
    const auto reply = redis.call(script, redis.keys().of(sale, {Key::holders, Key::order_ids}), buyers);
    std::vector<Holding> found(buyers.size());
    for (std::size_t at = 0; at < found.size(); ++at) {
        found[at] = {.holder = reply.array().at(0).array().at(at).integer() == 1,
                     .order = id_in<OrderId>(reply.array().at(1).array().at(at))};
    }
    return found;
}

void scan_key(Redis& redis, std::string_view command, const std::string& key,
              const std::function<void(const redis::Reply::Array&)>& visit) {
    std::string cursor = "0";
    do {
        const auto page = redis.run(command, key, cursor, "COUNT", 1000);
        visit(page.array().at(1).array());
        cursor = page.array().at(0).text();
    } while (cursor != "0");
}

std::vector<Claim> claims_of(Redis& redis, KeyTag sale, std::span<const Holder> holders) {
    if (holders.empty()) return {};
    std::map<BuyerId, OrderId> wanted;
    for (const auto& [buyer, order] : holders) wanted[buyer] = order;
    std::vector<BuyerId> buyers;
    std::ranges::copy(wanted | std::views::keys, std::back_inserter(buyers));
    redis::Request request;
    ask_for_wins(request, redis.keys(), sale, buyers, OtherHolders::skip);
    auto claims = read_wins(redis.execute(std::move(request)).front(), sale.sale).value().claims;
    std::erase_if(claims, [&](const Claim& claim) { return wanted.at(claim.buyer) != claim.order; });
    return claims;
}

void ask_for_wins(redis::Request& request, const Keys& keys, KeyTag sale, std::span<const BuyerId> buyers,
                  OtherHolders others) {
    static const redis::Script script{lua::wins_lua};
    request.call(script, keys.of(sale, {Key::sale, Key::holders, Key::order_ids, Key::claims}),
                 others == OtherHolders::find, buyers);
}

std::optional<Wins> read_wins(const redis::Reply& reply, SaleId sale) {
    if (reply.failed()) return std::nullopt;
    Wins wins{.origin = reply.origin()};
    const auto& parts = reply.array();
    for (std::size_t at = 1; at + 2 < parts.size(); at += 3) {
        const BuyerId buyer{parts[at].integer()};
        if (const auto order = id_in<OrderId>(parts[at + 1])) {
            wins.claims.push_back(claim_in(sale, {buyer, *order}, parts.front(), parts[at + 2]));
        } else {
            wins.other_holders.push_back(buyer);
        }
    }
    return wins;
}

void scan_holders(Redis& redis, KeyTag sale, const std::function<void(std::span<const BuyerId>)>& visit) {
    scan_key(redis, "SSCAN", redis.keys().of(sale, Key::holders), [&](const auto& members) {
        std::vector<BuyerId> buyers;
        for (const auto& member : members) {
            if (const auto buyer = id_in<BuyerId>(member)) buyers.push_back(*buyer);
        }
        if (!buyers.empty()) visit(buyers);
    });
}

void scan_order_ids(Redis& redis, KeyTag sale, const std::function<void(std::span<const Holder>)>& visit) {
    scan_key(redis, "HSCAN", redis.keys().of(sale, Key::order_ids), [&](const auto& pairs) {
        std::vector<Holder> holders;
        for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
            const auto buyer = id_in<BuyerId>(pairs[at]);
            const auto order = id_in<OrderId>(pairs[at + 1]);
            if (buyer && order) holders.push_back({*buyer, *order});
        }
        if (!holders.empty()) visit(holders);
    });
}

}  // namespace seckill
