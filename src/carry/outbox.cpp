#include "carry/outbox.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/log.hpp"
#include "base/text.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::carry {
namespace {

void read_entry(Collection& collection, SaleId sale, const redis::Reply::Array& entry, bool vouched) {
    std::vector<std::string_view> fields;
    for (const auto& field : entry) fields.emplace_back(field.text());
    try {
        auto cargo = read_outbox_entry(sale, fields);
        for (auto& claim : cargo.claims) claim.vouched = vouched;
        for (auto& piece : cargo.line) piece.vouched = vouched;
        collection.cargo.add(std::move(cargo));
    } catch (const std::exception&) {
        collection.unreadable.push_back(fmt::format("outbox of sale {}: {}", sale, fmt::join(fields, " ")));
    }
}

}  // namespace

std::vector<KeyTag> sales_with_wins(Redis& redis, Sweep sweep) {
    constexpr std::size_t idle_sales = 64;
    const auto active = sweep == Sweep::active_sales ? active_sales(redis) : std::nullopt;
    auto listed = listed_sales(redis, active ? std::optional{idle_sales} : std::nullopt);
    for (const auto& [sale, token] : active.value_or(ActiveSales{})) listed.push_back(sale);
    redis::Request request;
    for (const auto sale : listed) request.add("XLEN", redis.keys().of(sale, Key::outbox));
    const auto lengths = redis.try_execute(std::move(request));
    std::vector<KeyTag> found;
    for (std::size_t at = 0; at < listed.size(); ++at) {
        if (!lengths[at].failed() && lengths[at].integer() > 0) found.push_back(listed[at]);
    }
    return found;
}

Collection collect(Redis& redis, std::span<const KeyTag> sales, std::size_t entries) {
    const auto count = std::clamp<std::size_t>(entries / std::max<std::size_t>(sales.size(), 1), 1, 1024);
    redis::Request request;
    for (const auto sale : sales) {
        request.add("XRANGE", redis.keys().of(sale, Key::outbox), "-", "+", "COUNT", count);
    }
    const auto replies = redis.try_execute(std::move(request));

    Collection collection;
    std::map<redis::Origin, bool> vouched;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& reply = replies[at];
        if (reply.failed())
            log::warn("outbox_unreadable", {{"sale", sales[at].sale}, {"cause", reply.error().message}});
        if (reply.failed() || reply.array().empty()) continue;
        const auto origin = reply.origin();
        if (!vouched.contains(origin)) vouched[origin] = redis.vouches(origin);
        collection.buyers_wait = collection.buyers_wait || !vouched[origin];
        collection.partial = collection.partial || reply.array().size() == count;
        auto& part = collection.parts.emplace_back(Collection::Part{.sale = sales[at]});
        for (const auto& entry : reply.array()) {
            part.entry_ids.push_back(entry.array().at(0).text());
            read_entry(collection, part.sale.sale, entry.array().at(1).array(), vouched[origin]);
        }
    }
    return collection;
}

void discard(Redis& redis, const Collection& collection) {
    redis::Request request;
    for (const auto& part : collection.parts)
        request.add("XDEL", redis.keys().of(part.sale, Key::outbox), part.entry_ids);
    redis.execute(std::move(request));
}

}  // namespace seckill::carry
