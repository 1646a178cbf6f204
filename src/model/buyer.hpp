#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/ids.hpp"

namespace seckill {

inline constexpr std::size_t max_subject_bytes = 255;

/// A logged-in user.
struct Buyer {
    BuyerId id{};
    /// The shop's own name for the buyer; empty if that is just the id's digits.
    std::string subject;
    std::vector<std::string> groups;
};

/// The one rule by which every kind of login names its buyer: different subjects are different buyers.
///
/// A subject that is a number's plain digits has that number as its id, unless the number lies among the ids
/// of hashes or of test buyers. Any other, such as "ann" or "007", gets an id from its hash, which is the
/// same on every server without a look-up. Two subjects could share a hash, so orders and entries keep the
/// subject too, and belong to a buyer only if both agree. Nothing for a subject that is empty, too long or
/// not UTF-8.
std::optional<Buyer> buyer_named(std::string_view subject);

/// The same for a subject that the shop names. Throws `Invalid`.
Buyer read_subject(std::string_view subject);

/// As it is shown: the subject, or else the id's digits.
std::string subject_of(BuyerId id, std::string_view subject);

/// In scripts and packed lists a subject is one word: `s` and its bytes in hex.
std::string pack_subject(std::string_view subject);
std::string take_subject(std::string_view& words);

}  // namespace seckill
