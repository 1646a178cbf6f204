#include "model/erased.hpp"

#include "model/history.hpp"

namespace seckill {
namespace {

constexpr std::int64_t aliases = std::int64_t{1} << 56U;

}  // namespace

BuyerId alias_from(std::int64_t random_number) {
    return BuyerId{first_hashed_id + random_number % aliases};
}

bool is_erased(BuyerId id, std::string_view subject) {
    return subject.empty() && number(id) >= first_hashed_id && number(id) - first_hashed_id < aliases;
}

std::optional<BuyerId> Erased::alias_of(std::int64_t reference) const {
    const auto found = items.find(reference);
    return found == items.end() ? std::nullopt : std::optional{found->second.alias};
}

void Erased::rename(Claim& claim) const {
    if (const auto alias = alias_of(number(claim.order)))
        std::tie(claim.buyer, claim.subject, claim.request) = std::tuple{*alias, "", RequestIds{}};
}

void Erased::rename(Entry& entry) const {
    if (const auto alias = alias_of(static_cast<std::int64_t>(entry.ticket)))
        std::tie(entry.buyer, entry.subject) = std::pair{*alias, ""};
}

std::string Erased::in_entries(std::string_view packed) const {
    std::string renamed;
    while (!packed.empty()) {
        auto entry = take_entry(packed);
        rename(entry);
        append_packed(renamed, entry);
    }
    return renamed;
}

std::string Erased::in_holders(std::string_view packed) const {
    auto holders = unpack_holders(packed);
    for (auto& [buyer, order] : holders) buyer = alias_of(number(order)).value_or(buyer);
    return pack(holders);
}

std::string Erased::in_order_events(std::string_view packed) const {
    std::string renamed;
    while (!packed.empty()) {
        const auto sale = take_number(packed);
        const BuyerId buyer{take_number(packed)};
        const auto order = take_number(packed);
        for (const auto id : {sale, number(alias_of(order).value_or(buyer)), order})
            append_packed(renamed, id);
    }
    return renamed;
}

std::string Erased::in_line_events(std::string_view packed) const {
    std::string renamed;
    while (!packed.empty()) {
        append_packed(renamed, take_number(packed));
        auto entry = take_entry(packed);
        rename(entry);
        append_packed(renamed, entry);
    }
    return renamed;
}

std::string without_free_text(std::string_view packed_changes) {
    auto changes = unpack_changes(packed_changes);
    for (auto& change : changes) {
        change.reason.reset();
        change.request = {};
    }
    return pack_changes(changes);
}

}  // namespace seckill
