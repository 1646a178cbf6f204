#include "model/buyer.hpp"

#include "base/crypto.hpp"
#include "base/invalid.hpp"

namespace seckill {

std::optional<Buyer> buyer_named(std::string_view subject) {
    if (subject.empty() || subject.size() > max_subject_bytes || !count_characters(subject))
        return std::nullopt;
    if (const auto id = parse_id<BuyerId>(subject);
        id && subject_of(*id, {}) == subject && !is_given_out_by_seckill(*id))
        return Buyer{.id = *id};

    return Buyer{.id = BuyerId{hashed_id(subject)}, .subject = std::string{subject}};
}

Buyer read_subject(std::string_view subject) {
    auto buyer = buyer_named(subject);
    if (!buyer) throw Invalid{"subject", "must be a user's number, or text of 1 to 255 bytes"};
    return std::move(*buyer);
}

std::int64_t hashed_id(std::string_view name) {
    std::uint64_t hash = 0;
    for (const unsigned char byte : sha256(name).substr(0, sizeof hash)) hash = hash << 8U | byte;
    return first_hashed_id + static_cast<std::int64_t>(hash >> 2U);
}

std::string pack_subject(std::string_view subject) {
    return 's' + to_hex(subject);
}

std::string take_subject(std::string_view& words) {
    return from_hex(take_word(words).substr(1));
}

std::string subject_of(BuyerId id, std::string_view subject) {
    return subject.empty() ? std::to_string(number(id)) : std::string{subject};
}

}  // namespace seckill
