#include "model/buyer.hpp"

#include "base/crypto.hpp"

namespace seckill {

std::optional<Buyer> buyer_named(std::string_view subject) {
    if (subject.empty() || subject.size() > max_subject_bytes || !count_characters(subject))
        return std::nullopt;
    if (const auto id = parse_id<BuyerId>(subject); id && subject_of(*id, {}) == subject)
        return Buyer{.id = *id};

    std::uint64_t hash = 0;
    for (const unsigned char byte : sha256(subject).substr(0, sizeof hash)) hash = hash << 8U | byte;
    // From 2^62 up, far above the ids that shops count out.
    return Buyer{.id = static_cast<BuyerId>(hash >> 2U | 1ULL << 62U), .subject = std::string{subject}};
}

std::string subject_of(BuyerId id, std::string_view subject) {
    return subject.empty() ? std::to_string(number(id)) : std::string{subject};
}

}  // namespace seckill
