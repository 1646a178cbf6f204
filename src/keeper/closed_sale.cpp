#include "keeper/closed_sale.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "keeper_lua.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {

template <typename... Arguments>
std::string ClosedSale::step(std::string_view name, const Arguments&... arguments) {
    static const redis::Script script{lua::rebuild_lua};
    auto keys = redis_->keys().up_to(key_tag_, Key::released);
    std::ranges::move(redis_->keys().staged(key_tag_), std::back_inserter(keys));
    const auto reply = redis_->call(script, keys, name, token_, history_, redis::ServerHistory{}, id(),
                                    key_tag_.campaign != 0, arguments...);
    if (reply.text() == "overtaken")
        throw Overtaken{fmt::format("another rebuild of sale {} took over, or Redis went back", id())};
    return reply.text();
}

ClosedSale::ClosedSale(Redis& redis, KeyTag key_tag, bool beside_hmdp, std::string token, std::string history)
    : redis_{&redis},
      key_tag_{key_tag},
      beside_hmdp_{beside_hmdp},
      token_{std::move(token)},
      history_{std::move(history)} {
    enlist(redis, {&key_tag, 1});
    step("close");
}

void ClosedSale::touch() {
    step("touch");
}

void ClosedSale::keep_beside_hmdp() {
    step("keep_beside_hmdp");
    beside_hmdp_ = true;
}

void ClosedSale::clear_forfeits() {
    step("clear_forfeits");
}

void ClosedSale::fill(std::span<const Claim> claims, std::int64_t usual_price) {
    const auto usual = pack_details({.price = usual_price});
    std::vector<Holder> holders;
    std::vector<std::string> unusual;
    for (auto claim : claims) {
        holders.push_back({claim.buyer, claim.order});
        claim.price = claim.price.value_or(usual_price);
        if (auto details = pack_details(claim); details != usual)
            unusual.insert(unusual.end(), {fmt::format("{}", claim.order), std::move(details)});
        extra_units_ += claim.quantity - 1;
    }
    step("fill", pack(holders), unusual);
    holders_ += std::ssize(claims);
}

void ClosedSale::fill_ended(std::span<const Holder> ended) {
    step("fill_ended", pack(ended));
}

void ClosedSale::fill_winners_of_hmdp(std::span<const BuyerId> winners) {
    step("fill_winners_of_hmdp", winners);
}

void ClosedSale::fill_line(std::span<const Entry* const> entries, bool by_size, bool before_draw) {
    std::string packed;
    for (const auto* entry : entries) {
        const bool waits = entry->state == EntryState::waiting;
        append_packed(packed, *entry);
        append_packed(packed, waits && !(before_draw && entry->in_draw()) ? entry->turn() : 0);
        waiting_ += waits ? 1 : 0;
        units_wanted_ += waits ? entry->quantity : 0;
    }
    step("fill_line", by_size, packed);
    entries_ += std::ssize(entries);
}

void ClosedSale::reopen(const Sale& sale, std::int64_t usual_price,
                        std::optional<std::int64_t> buyers_beside_hmdp, std::span<const Ticket> banned) {
    auto hash = hash_of(sale, beside_hmdp_);
    hash.insert(hash.end(), {"first_price", std::to_string(usual_price)});
    if (sale.ruled || sale.written_off > 0)
        hash.insert(hash.end(), {"extra", std::to_string(extra_units_ + sale.written_off)});
    if (sale.ruled) hash.insert(hash.end(), {"waiting", std::to_string(waiting_)});
    for (const auto ticket : banned)
        hash.insert(hash.end(), {fmt::format("banned:{}", static_cast<std::int64_t>(ticket)), "1"});
    step("reopen", buyers_beside_hmdp.value_or(holders_), entries_, sale.stock, hash);
}

void ClosedSale::clear_campaign() {
    step("clear_campaign");
}

void ClosedSale::fill_campaign(const Sale& retired, std::span<const orders::Brief> orders) {
    const bool bars_buyers = !retired.terms.may_rebuy && !retired.terms.called_off;
    std::vector<std::string> additions;
    for (const auto& order : orders) {
        const bool holds = is_live(order.state);
        if (!holds && !(bars_buyers && was_let_go(order.state))) continue;
        additions.push_back(fmt::format("{}", order.buyer));
        additions.push_back(holds ? fmt::format(",{} {} {}", retired.id, order.id, order.kept_units)
                                  : fmt::format(",{} forfeited", retired.id));
    }
    step("fill_campaign", additions);
}

void ClosedSale::count_in_campaign(const Sale& sale) {
    const auto stock = std::max<std::int64_t>(sale.stock, 0);
    const bool line_may_be_due = sale.terms.capacity && !sale.retired && waiting_ > 0;
    step("count_in_campaign", sale.id, sale.total_in_redis() - stock,
         line_may_be_due ? std::min(stock, units_wanted_) : 0);
}

void ClosedSale::correct_campaign() {
    for (std::string cursor = "0"; cursor != "done";) cursor = step("correct_campaign", cursor);
}

void ClosedSale::complete_campaign() {
    step("complete_campaign");
}

}  // namespace seckill::keeper
