#include "store/redis/live_sale.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "store_lua.hpp"

namespace seckill {
namespace {

// How each type of field is kept in the hash. Nothing is an empty text.

template <typename T>
std::string to_hash_value(const T& value) {
    if constexpr (std::same_as<T, std::string>) {
        return value;
    } else if constexpr (std::same_as<T, Instant>) {
        return std::to_string(value.time_since_epoch().count());
    } else if constexpr (std::same_as<T, std::chrono::seconds>) {
        return std::to_string(value.count());
    } else if constexpr (requires { value.has_value(); }) {
        return value ? to_hash_value(*value) : "";
    } else {
        return std::to_string(value);
    }
}

/// What a hand edit left unreadable counts as -1, which disagrees with MySQL and so is mended.
std::int64_t whole_number_in(const redis::Reply& reply) {
    const auto* const text = std::get_if<std::string>(&reply.value());
    return text != nullptr ? parse_integer(*text).value_or(-1) : reply.integer();
}

template <typename T>
void read_hash_value(const redis::Reply& reply, T& target) {
    if (reply.is_nil()) return;
    if constexpr (std::same_as<T, std::string>) {
        target = reply.text();
    } else if constexpr (std::same_as<T, Instant>) {
        target = Instant{std::chrono::milliseconds{whole_number_in(reply)}};
    } else if constexpr (requires { target.emplace(); }) {
        if (!reply.text().empty()) read_hash_value(reply, target.emplace());
    } else {
        target = static_cast<T>(whole_number_in(reply));
    }
}

/// The fields of the hash that `live_sale_in` reads, in its order.
std::vector<std::string_view> inspected_fields() {
    std::vector<std::string_view> names{
        "history",     "rebuild_alive_at", "unsaved_pause", "resumed_at", "rules",      "extra",
        "waiting",     "line_changes",     "line_changed",  "drawn",      "sku_number", "rehearsal",
        "written_off", "shared",           "total",         "revision",   "version",    "generation"};
    for (const auto* field : fields_in_redis()) names.push_back(field->in_redis);
    return names;
}

LiveSale live_sale_in(const redis::Reply& reply) {
    LiveSale live{.terms = {.pay_value = -1}};  // Release 0.1.0 wrote no price.
    auto next = reply.array().begin();
    const auto read = [&](auto&... targets) { (read_hash_value(*next++, targets), ...); };
    read(live.now, live.stock, live.holders, live.order_ids, live.outbox, live.line_is_due,
         live.withheld_stock, live.history, live.kept_back, live.counted_in_campaign, live.stamp, live.closed,
         live.paused_at, live.resumed_at, live.ruled, live.extra_units, live.waiting, live.line_changes,
         live.line_changed, live.drawn, live.sku_number, live.use, live.written_off);
    live.known = std::none_of(next, next + 5, std::mem_fn(&redis::Reply::is_nil));
    if (!live.known) return live;
    read(live.beside_hmdp, live.total, live.edit_number, live.restock_number, live.generation);
    for (const auto* field : fields_in_redis()) field->visit(read, live.terms);
    return live;
}

}  // namespace

void add_inspection(redis::Request& request, const Keys& keys, KeyTag sale) {
    static const redis::Script script{lua::inspect_lua};
    static const auto fields = inspected_fields();
    request.call(script, keys.up_to(sale), redis::ServerHistory{}, sale.sale, fields);
}

std::optional<LiveSale> read_inspection(const redis::Reply& reply) {
    try {
        return live_sale_in(reply);
    } catch (const redis::Exception&) {
        return std::nullopt;
    }
}

LiveSale inspect(Redis& redis, KeyTag sale) {
    redis::Request request;
    add_inspection(request, redis.keys(), sale);
    return live_sale_in(redis.execute(std::move(request)).front());
}

std::vector<std::optional<LiveSale>> try_inspect(Redis& redis, std::span<const Sale> sales) {
    std::vector<KeyTag> key_tags;
    for (const auto& sale : sales) key_tags.push_back(sale.key_tag());
    return try_inspect(redis, key_tags);
}

std::vector<std::optional<LiveSale>> try_inspect(Redis& redis, std::span<const KeyTag> sales) {
    redis::Request request;
    for (const auto sale : sales) add_inspection(request, redis.keys(), sale);
    std::vector<std::optional<LiveSale>> found;
    for (const auto& reply : redis.try_execute(std::move(request))) found.push_back(read_inspection(reply));
    return found;
}

void enlist(Redis& redis, std::span<const KeyTag> sales) {
    static const redis::Script script{lua::enlist_lua};
    if (sales.empty()) return;
    std::vector<std::string> members;
    redis::Request request;
    for (const auto key_tag : sales) {
        members.push_back(to_string(key_tag));
        const auto pointer = redis.keys().of({key_tag.sale}, Key::sale);
        if (key_tag.campaign != 0) request.add("HSETNX", pointer, "campaign", key_tag.campaign);
    }
    redis.execute(std::move(request.call(script, {sales_key}, members)));
}

KeyTag locate(Redis& redis, SaleId sale) {
    const auto campaign = redis.run("HGET", redis.keys().of({sale}, Key::sale), "campaign");
    return {sale, campaign.is_nil() ? 0 : campaign.integer()};
}

std::vector<KeyTag> try_locate(Redis& redis, std::span<const SaleId> sales) {
    redis::Request request;
    for (const auto sale : sales) request.add("HGET", redis.keys().of({sale}, Key::sale), "campaign");
    const auto campaigns = redis.try_execute(std::move(request));
    std::vector<KeyTag> key_tags;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        if (!campaigns[at].failed())
            key_tags.push_back({sales[at], campaigns[at].is_nil() ? 0 : whole_number_in(campaigns[at])});
    }
    return key_tags;
}

std::vector<KeyTag> listed_sales(Redis& redis, std::optional<std::size_t> sample) {
    const auto members =
        sample ? redis.run("SRANDMEMBER", sales_key, *sample) : redis.run("SMEMBERS", sales_key);
    std::vector<KeyTag> sales;
    for (const auto& member : members.array()) {
        if (const auto sale = parse_key_tag(member.text())) sales.push_back(*sale);
    }
    std::ranges::sort(sales);  // Redis keeps them in an order that changes with each start.
    return sales;
}

std::vector<std::string> hash_of_terms(const Sale& sale) {
    std::vector<std::string> hash;
    if (sale.ruled) hash = {"rules", "1"};
    if (sale.use != Use::real)
        hash.insert(hash.end(), {"rehearsal", std::to_string(static_cast<int>(sale.use))});
    if (sale.sku_number > 0) hash.insert(hash.end(), {"sku_number", std::to_string(sale.sku_number)});
    if (sale.resumed_at > 0) hash.insert(hash.end(), {"resumed_at", std::to_string(sale.resumed_at)});
    for (const auto* field : fields_in_redis()) {
        hash.emplace_back(field->in_redis);
        hash.push_back(field->visit([](const auto& value) { return to_hash_value(value); }, sale.terms));
    }
    return hash;
}

std::vector<std::string> hash_of(const Sale& sale, bool beside_hmdp) {
    auto hash = hash_of_terms(sale);
    const auto add = [&](const char* name, std::int64_t value) {
        hash.insert(hash.end(), {name, std::to_string(value)});
    };
    add("shared", beside_hmdp ? 1 : 0);
    add("total", sale.total_in_redis());
    if (sale.written_off > 0) add("written_off", sale.written_off);
    add("first_price", sale.terms.pay_value);
    if (sale.terms.campaign) add("campaign", sale.key_tag().campaign);
    if (sale.drawn) add("drawn", 1);
    if (sale.line_changes > 0) add("line_changes", sale.line_changes);
    add("revision", sale.edit_number);
    add("version", sale.restock_number - (sale.target_total ? 1 : 0));  // An unfinished one is still to come.
    add("generation", std::max<std::int64_t>(sale.generation, 1));
    return hash;
}

void require_current_redis(Redis& redis, const redis::Reply& reply, const Sale& sale) {
    const auto history = redis.history_of(reply);
    if (!history.empty() && history == sale.former_history)
        throw std::runtime_error{"another Redis has taken the sale over from the one that answered"};
}

void remove_from_redis(Redis& redis, KeyTag sale) {
    auto keys = redis.keys().up_to(sale, Key::released);
    std::erase(keys, redis.keys().of(sale, Key::campaign));
    std::ranges::move(redis.keys().staged(sale), std::back_inserter(keys));
    redis.run("UNLINK", keys.front(), std::span{keys}.subspan(1));
    redis.run("UNLINK", redis.keys().of({sale.sale}, Key::sale), redis.keys().of({sale.sale}, Key::activity));
    redis.run("SREM", sales_key, to_string(sale));
}

}  // namespace seckill
