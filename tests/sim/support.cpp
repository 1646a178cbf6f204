// The shop's support desk: it bans buyers and lifts bans, takes entries out of lines, and erases buyers.
#include <algorithm>

#include "actors.hpp"
#include "buyers/ban.hpp"
#include "buyers/erase.hpp"
#include "buyers/look_up.hpp"
#include "line/on_behalf.hpp"
#include "login/ban_list.hpp"

namespace seckill::sim {
namespace {

void ban(World& world, Stores& stores, const Buyer& buyer) {
    world.note(fmt::format("bans buyer {}", buyer.id));
    world.people.bans.erase(buyer.id);
    if (!buyers::ban(stores, buyer, "a bot", "support")) return;
    world.people.bans[buyer.id] = true;
    ++world.tally["ban"];
}

void lift_ban(World& world, Stores& stores, const Buyer& buyer) {
    world.note(fmt::format("lifts the ban of buyer {}", buyer.id));
    world.people.bans.erase(buyer.id);
    if (login::lift_ban(stores, buyer.id, "support")) ++world.tally["lifted ban"];
    world.people.bans[buyer.id] = false;
}

void remove_an_entry(World& world, Stores& stores, const Buyer& buyer) {
    for (const auto& [sale, placed] : buyers::look_up(stores, buyer).entries) {
        if (placed.entry.state != EntryState::waiting) continue;
        world.note(fmt::format("takes buyer {} out of the line of sale {}", buyer.id, sale));
        const auto removed = line::remove_entry(stores, sale, placed.entry.ticket, "support");
        if (!removed || removed->entry.state == EntryState::lost) return;
        world.books.told_entry(sale, removed->entry);
        ++world.tally["removed entry"];
        return;
    }
}

/// Asks again until the answer is clear.
void go_on_erasing(World& world, Stores& stores) {
    auto& people = world.people;
    const auto buyer = people.being_erased.value();
    world.note(fmt::format("erases buyer {}", buyer.id));
    const bool had_lost_nothing = world.books.is_strict();
    const auto erasure = buyers::erase(stores, buyer, "support");
    world.note(erasure ? "erased" : "refused");
    people.being_erased.reset();
    if (!erasure) {
        people.present.at(world.dice.from(0, std::ssize(people.present) - 1)) = buyer;
        return;
    }
    if (had_lost_nothing) people.erased.push_back(buyer);
    world.tally["erased order"] += erasure->orders;
    world.tally["erased entry"] += erasure->entries;
}

/// Somebody else takes their place, so that whatever names them afterwards has been left behind.
void erase(World& world, Stores& stores, Buyer& place) {
    if (world.people.at_work.contains(place.id)) return;
    world.books.may_be_erased.insert(place.id);
    world.people.being_erased = std::exchange(place, world.people.newcomer());
    go_on_erasing(world, stores);
}

/// Most buyers have an open order, and would only be refused.
Buyer* likely_to_be_erased(World& world, Buyer& anybody) {
    std::vector<Buyer*> likely;
    for (auto& buyer : world.people.present) {
        const auto count = [&](std::string_view condition) {
            const Looking looking{world};
            return world.servers.mysql().value(
                statement("SELECT COUNT(*) FROM tb_voucher_order JOIN seckill_sale USING (voucher_id) WHERE "
                          "user_id = ? AND ?",
                          buyer.id, Sql{std::string{condition}}));
        };
        if (count("NOT called_off AND (live OR NOT may_rebuy)") > 0) continue;
        if (count("TRUE") > 0) likely.insert(likely.end(), 3, &buyer);
        if (world.books.waits_in_a_line(buyer.id)) likely.push_back(&buyer);
    }
    if (world.dice.one_in(5)) return &anybody;
    return likely.empty() ? nullptr : world.dice.among(likely);
}

}  // namespace

Buyer People::newcomer() {
    const auto serial = std::to_string(7'770'000'100 + ++arrivals_);
    return buyer_named(arrivals_ % 3 == 0 ? serial + "@example.com" : serial).value();
}

void check_bans(World& world, Stores& stores) {
    const Looking looking{world};
    const Published<login::BanList> list;
    login::BanFollower{stores, list}.step();
    const auto known = list.get();
    if (!known->is_known || !world.books.redis_is_whole() || (world.books.gaps() > 0 && !known->is_in_redis))
        return;
    for (const auto& [buyer, is_banned] : world.people.bans)
        promise(known->buyers.contains(buyer) == is_banned,
                "a new gateway is wrong about the ban of buyer {}", buyer);
}

std::string trace_of_an_erased_buyer(World& world) {
    if (world.people.erased.empty() || !world.books.redis_is_whole()) return {};
    auto texts = world.servers.texts_in_redis();
    texts.merge(world.servers.dump());
    for (const auto& buyer : world.people.erased) {
        // A hashed id has a subject, and the dump spells texts in hex.
        for (auto word : {std::to_string(number(buyer.id)), subject_of(buyer.id, buyer.subject)}) {
            for (int spelling = 0; spelling < 3; ++spelling, word = to_hex(word)) {
                for (const auto& [place, text] : texts) {
                    if (text.find(word) != std::string::npos)
                        return fmt::format("{} still names buyer {}, who was erased", place, buyer.id);
                }
            }
        }
    }
    return {};
}

void help_a_buyer(World& world, Stores& stores) {
    const auto desk = world.support.take();
    if (!desk) return;
    auto& dice = world.dice;
    auto& place = world.people.present.at(dice.from(0, std::ssize(world.people.present) - 1));
    const auto banned = std::ranges::find_if(world.people.present, [&](const Buyer& each) {
        const auto known = world.people.bans.find(each.id);
        return known != world.people.bans.end() && known->second;
    });
    const auto deed = dice.from(1, 8);
    if (world.people.being_erased && deed > 1) {
        go_on_erasing(world, stores);
    } else if (deed <= 2) {
        ban(world, stores, Buyer{place});
    } else if (deed == 3) {
        lift_ban(world, stores, Buyer{banned != world.people.present.end() ? *banned : place});
    } else if (deed == 4) {
        remove_an_entry(world, stores, Buyer{place});
    } else if (auto* const chosen = likely_to_be_erased(world, place)) {
        erase(world, stores, *chosen);
    }
    check_bans(world, stores);
}

}  // namespace seckill::sim
