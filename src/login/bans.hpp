#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"
#include "model/buyer.hpp"
#include "model/denial.hpp"

// MySQL has the bans, Redis a copy, and each gateway the banned ids in its memory: see ban_list.hpp.
namespace seckill::login {

/// So many take a gateway a few megabytes, and it can read them all again in well under a second.
inline constexpr std::int64_t max_bans = 200'000;

struct Ban {
    std::optional<std::string> reason;
    std::string actor;
    Instant time;
};

std::optional<Ban> find_ban(Reader& mysql, BuyerId buyer);
/// In the order of their ids.
std::vector<BuyerId> banned_buyers(Reader& mysql);
/// Those of them who may still wait in a line.
std::vector<BuyerId> banned_buyers_in_lines(Reader& mysql);
/// As entries are stored. A gateway that had not heard of a ban yet may have let its buyer in, however late.
void note_entrants(Transaction& transaction, std::span<const BuyerId> buyers);
/// Changes with every ban that is made or lifted.
std::int64_t edition_of_bans(Reader& mysql);

/// A ban that is there already only gets the reason, if there is one. buyers/ban.hpp also empties the lines.
Answer<Ban> record_ban(Stores& stores, const Buyer& buyer, const std::optional<std::string>& reason,
                       std::string_view actor);
/// Returns whether there was one.
bool lift_ban(Stores& stores, BuyerId buyer, std::string_view actor);

/// No ban is made or lifted until the transaction ends. Returns the edition.
std::int64_t lock_bans(Transaction& transaction);

/// The keeper's part: makes Redis's copy anew if it is not what MySQL has.
void keep_ban_copy(Stores& stores);

/// After a gap in the journal, Redis's copy is the later one. It has no subjects and no reasons.
void take_bans_from_redis(Stores& stores, Transaction& transaction);

}  // namespace seckill::login
