#include "stock/sales.hpp"

#include <algorithm>

#include "domain/text.hpp"
#include "stock_lua.hpp"

namespace seckill::stock {
namespace {

domain::Instant instant_in(const redis::Reply& reply) {
    return domain::Instant{std::chrono::milliseconds{reply.integer()}};
}

std::int64_t milliseconds_of(domain::Instant instant) {
    return instant.time_since_epoch().count();
}

domain::LiveSale live_sale_in(const redis::Reply& reply) {
    const auto& parts = reply.array();
    domain::LiveSale live{.now = instant_in(parts.at(0)),
                          .holders = parts.at(2).integer(),
                          .order_ids = parts.at(3).integer(),
                          .outbox = parts.at(4).integer()};
    if (!parts.at(1).is_nil()) live.stock = parts[1].integer();
    if (!parts.at(5).is_nil()) live.closed = instant_in(parts[5]);
    live.known =
        std::none_of(parts.begin() + 6, parts.end(), [](const auto& field) { return field.is_nil(); });
    if (!live.known) return live;
    live.window = {.begin = instant_in(parts.at(6)), .end = instant_in(parts.at(7))};
    live.paused = parts.at(8).integer() != 0;
    live.shared = parts.at(9).integer() != 0;
    live.total = parts.at(10).integer();
    live.revision = parts.at(11).integer();
    live.version = parts.at(12).integer();
    live.generation = parts.at(13).integer();
    return live;
}

}  // namespace

void add_inspection(redis::Request& request, const Keys& keys, domain::SaleId sale) {
    static const redis::Script script{lua::inspect_lua};
    request.call(script, keys.of(sale, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::outbox}));
}

std::optional<domain::LiveSale> read_inspection(const redis::Reply& reply) {
    try {
        return live_sale_in(reply);
    } catch (const redis::Exception&) {
        return std::nullopt;
    }
}

domain::LiveSale inspect(Connection& redis, domain::SaleId sale) {
    redis::Request request;
    add_inspection(request, redis.keys(), sale);
    return live_sale_in(redis.execute(std::move(request)).front());
}

std::vector<std::optional<domain::LiveSale>> try_inspect(Connection& redis,
                                                         std::span<const domain::Sale> sales) {
    redis::Request request;
    for (const auto& sale : sales) add_inspection(request, redis.keys(), sale.id);
    std::vector<std::optional<domain::LiveSale>> found;
    for (const auto& reply : redis.try_execute(std::move(request))) found.push_back(read_inspection(reply));
    return found;
}

void enlist(Connection& redis, std::span<const domain::SaleId> sales) {
    static const redis::Script script{lua::enlist_lua};
    if (!sales.empty()) redis.call(script, {std::string{sales_key}}, sales);
}

std::vector<domain::SaleId> listed_sales(Connection& redis) {
    const auto members = redis.run("SMEMBERS", sales_key);
    std::vector<domain::SaleId> sales;
    for (const auto& member : members.array()) {
        if (const auto sale = domain::parse_id<domain::SaleId>(member.text())) sales.push_back(*sale);
    }
    return sales;
}

std::vector<std::string> fields_of(const domain::Sale& sale, bool shared) {
    // An unfinished restock is still to be applied.
    const auto version = sale.target_total ? sale.version - 1 : sale.version;
    const std::initializer_list<std::pair<std::string_view, std::int64_t>> values{
        {"begin", milliseconds_of(sale.window.begin)},
        {"end", milliseconds_of(sale.window.end)},
        {"paused", sale.paused},
        {"shared", shared},
        {"total", sale.total},
        {"revision", sale.revision},
        {"version", version},
        {"generation", std::max<std::int64_t>(sale.generation, 1)}};
    std::vector<std::string> fields;
    for (const auto& [name, value] : values) {
        fields.emplace_back(name);
        fields.push_back(std::to_string(value));
    }
    return fields;
}

bool load(Connection& redis, const domain::Sale& sale, bool shared) {
    static const redis::Script script{lua::load_lua};
    enlist(redis, {&sale.id, 1});
    const auto reply = redis.call(script, redis.keys().of(sale.id, {Key::sale, Key::stock, Key::holders}),
                                  sale.total, sale.stock, fields_of(sale, shared));
    redis.require_replicas(reply);
    return reply.text() == "loaded";
}

void configure(Connection& redis, const domain::Sale& sale) {
    static const redis::Script script{lua::configure_lua};
    redis.call(script, {redis.keys().of(sale.id, Key::sale)}, sale.revision,
               milliseconds_of(sale.window.begin), milliseconds_of(sale.window.end), sale.paused);
}

std::optional<std::int64_t> restock(Connection& redis, const domain::Sale& sale, std::int64_t total) {
    static const redis::Script script{lua::restock_lua};
    const auto reply = redis.call(script, redis.keys().of(sale.id, {Key::sale, Key::stock}), sale.generation,
                                  sale.version, total);
    if (reply.is_nil()) return std::nullopt;
    redis.require_replicas(reply);
    return reply.integer();
}

bool release(Connection& redis, domain::SaleId sale, std::span<const domain::Holder> orders) {
    static const redis::Script script{lua::release_lua};
    const auto keys =
        redis.keys().of(sale, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::released});
    const auto reply = redis.call(script, keys, domain::pack(orders));
    if (reply.text() != "released") return false;
    redis.require_replicas(reply);
    return true;
}

void remove(Connection& redis, domain::SaleId sale) {
    const auto others = redis.keys().of(
        sale, {Key::stock, Key::holders, Key::order_ids, Key::outbox, Key::released, Key::activity});
    redis.run("UNLINK", redis.keys().of(sale, Key::sale), others);
    redis.run("SREM", sales_key, sale);
}

}  // namespace seckill::stock
