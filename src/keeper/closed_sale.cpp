#include "keeper/closed_sale.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "keeper_lua.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {

template <typename... Arguments>
redis::Reply ClosedSale::step(std::string_view name, const Arguments&... arguments) {
    static const redis::Script script{lua::rebuild_lua};
    auto reply = redis_->call(script, redis_->keys().up_to(place_, Key::released), name, mark_, id(),
                              place_.campaign != 0, arguments...);
    if (reply.text() != "done") throw Overtaken{fmt::format("another rebuild of sale {} took over", id())};
    return reply;
}

ClosedSale::ClosedSale(Redis& redis, Place place, bool beside_hmdp)
    : redis_{&redis}, place_{place}, beside_hmdp_{beside_hmdp}, mark_{random_hex()} {
    enlist(redis, {&place, 1});
    redis.require_replicas(step("close"));
}

void ClosedSale::touch() {
    step("touch");
}

void ClosedSale::keep_beside_hmdp() {
    step("share");
    beside_hmdp_ = true;
}

void ClosedSale::clear(bool keep_holders) {
    step("clear", keep_holders);
}

void ClosedSale::fill(std::span<const Claim> claims) {
    std::string packed;
    for (const auto& claim : claims) {
        packed += fmt::format("{} {} {} ", claim.buyer, claim.order, pack_details(claim));
        extra_units_ += claim.quantity - 1;
    }
    step("fill", packed);
    holders_ += std::ssize(claims);
}

void ClosedSale::fill_line(std::span<const Entry* const> entries, bool by_size, bool before_draw) {
    std::string packed;
    for (const auto* entry : entries) {
        const bool waits = entry->state == EntryState::waiting;
        append_packed(packed, *entry);
        append_packed(packed, waits && !(before_draw && entry->in_draw()) ? entry->turn() : 0);
        waiting_ += waits ? 1 : 0;
    }
    step("fill_line", by_size, packed);
    entries_ += std::ssize(entries);
}

void ClosedSale::reopen(const Sale& sale, std::optional<std::int64_t> buyers_beside_hmdp) {
    auto hash = hash_of(sale, beside_hmdp_);
    if (sale.ruled)
        hash.insert(hash.end(), {"extra", std::to_string(extra_units_), "waiting", std::to_string(waiting_)});
    redis_->require_replicas(
        step("reopen", buyers_beside_hmdp.value_or(holders_), entries_, sale.stock, hash));
}

void ClosedSale::clear_campaign() {
    step("clear_campaign");
}

void ClosedSale::fill_campaign(SaleId retired, std::span<const Holder> holders) {
    std::vector<std::string> fields;
    for (const auto& [buyer, order] : holders)
        fields.insert(fields.end(), {fmt::format("{}", buyer), fmt::format("{} {}", retired, order)});
    if (!fields.empty()) step("fill_campaign", fields);
}

void ClosedSale::complete_campaign() {
    step("complete_campaign");
}

}  // namespace seckill::keeper
