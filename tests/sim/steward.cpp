// Somebody at the shop who pauses sales and resumes them.
#include "actors.hpp"
#include "sales/edit.hpp"

namespace seckill::sim {
namespace {

/// For a third of them MySQL is away, so that only Redis has the pause until the keeper saves it.
void pause(World& world, Stores& stores, Offer& offer) {
    const bool mysql_is_away = world.dice.one_in(3);
    world.note(fmt::format("pauses sale {}{}", offer.sale.id, mysql_is_away ? " without MySQL" : ""));
    if (offer.pause == Pause::off) offer.pause = Pause::unknown;
    const auto in_mysql = [&]() -> Answer<std::vector<SaleId>> {
        if (mysql_is_away) throw std::runtime_error{"MySQL is away"};
        return std::vector{offer.sale.id};
    };
    const auto saved =
        sales::pause_in_both_stores(stores, std::array{offer.sale.key_tag()}, "shop", in_mysql);
    if (!saved) return;
    offer.pause = *saved ? Pause::saved : Pause::in_redis;
    ++world.tally[*saved ? "pause" : "pause without MySQL"];
}

void resume(World& world, Stores& stores, Offer& offer) {
    world.note(fmt::format("resumes sale {}", offer.sale.id));
    offer.pause = Pause::unknown;
    if (sales::edit_sale(stores, offer.sale.id, pause_edit(false), "shop")) offer.pause = Pause::off;
}

}  // namespace

void pause_or_resume(World& world, Stores& stores) {
    const auto desk = world.steward.take();
    if (!desk) return;
    auto& offer = world.dice.among(world.books.offers).second;
    if (offer.pause != Pause::off) return resume(world, stores, offer);
    if (world.is_stormy) pause(world, stores, offer);
}

}  // namespace seckill::sim
