#include "stock/outbox.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "domain/text.hpp"
#include "metrics/log.hpp"
#include "stock/sales.hpp"
#include "stock_lua.hpp"

namespace seckill::stock {
namespace {

void read_entry(Collection& collection, domain::SaleId sale, const redis::Reply::Array& fields) {
    try {
        const auto generation = fields.at(1).integer();
        for (const auto& [buyer, order] : domain::unpack_holders(fields.at(3).text())) {
            collection.wins.push_back(
                {.sale = sale, .buyer = buyer, .order = order, .generation = generation});
        }
    } catch (const std::exception&) {
        auto& text = collection.unreadable.emplace_back(fmt::format("outbox of sale {}:", sale));
        for (const auto& field : fields) text += " " + field.text();
    }
}

}  // namespace

std::vector<domain::SaleId> sales_with_wins(Connection& redis) {
    const auto listed = listed_sales(redis);
    redis::Request request;
    for (const auto sale : listed) request.add("XLEN", redis.keys().of(sale, Key::outbox));
    const auto lengths = redis.try_execute(std::move(request));
    std::vector<domain::SaleId> found;
    for (std::size_t at = 0; at < listed.size(); ++at) {
        if (!lengths[at].failed() && lengths[at].integer() > 0) found.push_back(listed[at]);
    }
    return found;
}

Collection collect(Connection& redis, std::span<const domain::SaleId> sales, std::size_t entries) {
    const auto count = std::clamp<std::size_t>(entries / std::max<std::size_t>(sales.size(), 1), 1, 1024);
    redis::Request request;
    for (const auto sale : sales) {
        request.add("XRANGE", redis.keys().of(sale, Key::outbox), "-", "+", "COUNT", count);
    }
    const auto replies = redis.try_execute(std::move(request));

    Collection collection;
    std::map<redis::Origin, bool> replicated;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& reply = replies[at];
        if (reply.failed())
            log::warn("outbox_unreadable", {{"sale", sales[at]}, {"cause", reply.error().message}});
        if (reply.failed() || reply.array().empty()) continue;
        if (!replicated.contains(reply.origin()))
            replicated[reply.origin()] = redis.replicated(reply.origin());
        if (!replicated[reply.origin()]) {
            log::warn("outbox_not_replicated", {{"sale", sales[at]}});
            continue;
        }
        collection.partial = collection.partial || reply.array().size() == count;
        auto& part = collection.parts.emplace_back(Collection::Part{.sale = sales[at]});
        for (const auto& entry : reply.array()) {
            part.entry_ids.push_back(entry.array().at(0).text());
            read_entry(collection, part.sale, entry.array().at(1).array());
        }
    }
    return collection;
}

void discard(Connection& redis, const Collection& collection) {
    redis::Request request;
    for (const auto& part : collection.parts)
        request.add("XDEL", redis.keys().of(part.sale, Key::outbox), part.entry_ids);
    redis.execute(std::move(request));
}

bool take_relay_turn(Connection& redis, std::string_view relay, std::chrono::milliseconds length) {
    static const redis::Script script{lua::relay_turn_lua};
    redis::Request request;
    request.call(script, {relay_turn_key}, relay, length.count());
    const auto reply = redis.try_execute(std::move(request)).front();
    // Turns only save work, so without an answer every relay goes ahead.
    return reply.failed() || reply.integer() == 1;
}

}  // namespace seckill::stock
