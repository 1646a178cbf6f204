#include <array>

#include "actors.hpp"
#include "keeper/campaign_terms.hpp"
#include "keeper/rebuild.hpp"
#include "line/admit_by_rules.hpp"
#include "login/ban_list.hpp"
#include "login/ended_logins.hpp"
#include "login/logins.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "purchase/call.hpp"
#include "sales/call_off.hpp"
#include "sales/create.hpp"
#include "sales/edit.hpp"
#include "sales/restock.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::sim {
namespace {

using purchase::Action;

/// A gateway without its event loop: one buyer at a time goes to the real scripts.
class Buyers {
public:
    Buyers(World& world, const StoreOptions& options)
        : world_{world},
          stores_{options},
          options_{.redis = options.redis, .rules_script = &line::admit_by_rules_script()},
          ids_{{}, std::chrono::floor<std::chrono::seconds>(world.servers.now())} {}

    void step() {
        auto& dice = world_.dice;
        const auto& sale = dice.among(world_.books.offers).second.sale;
        auto& place = world_.people.present.at(dice.from(0, People::still_buying - 1));
        const Buyer buyer = place;
        const std::shared_ptr<void> done{nullptr, [this, at = world_.people.at_work.insert(buyer.id)](void*) {
                                             world_.people.at_work.erase(at);
                                         }};
        if (!bans_.get()->is_known || dice.one_in(3)) follower_.step();
        if (!bans_.get()->is_known || bans_.get()->buyers.contains(buyer.id)) return;
        const auto action = !sale.terms.wait_list || dice.one_in(6) ? Action::buy
                            : dice.one_in(6)                        ? Action::leave
                                                                    : Action::enter;
        const std::size_t wanted = ids_.size() == 0 ? 16 : 0;
        ids_.update(stores_.redis.try_execute(ids_.request(wanted)).front(), wanted);

        const RequestIds ids{fmt::format("{:032x}buyer-{}", world_.books.wins.size(), buyer.id)};
        purchase::Call call{
            {.sale = sale.id,
             .action = action,
             .quantity = dice.from(1, sale.terms.max_quantity),
             .ticket = action == Action::enter ? Ticket{stores_.environment.random_number()} : Ticket{},
             .buyer = &buyer,
             .request = &ids}};
        auto& applicant = call.applicants.front();
        if (first_rule(sale.terms) != nullptr)
            applicant.rules = std::make_shared<purchase::Rules>(purchase::Rules{sale.key_tag().campaign});
        call.fresh_ids = ids_.take(1);
        redis::Request request;
        call.add_to(request, stores_.redis.keys(), options_);
        const auto reply = stores_.redis.try_execute(std::move(request)).front();
        call.read(reply);
        ids_.give_back(std::span{call.fresh_ids}.subspan(call.ids_used));

        const auto& admission = call.admissions.front();
        const auto verdict = admission ? admission->verdict : Verdict{Outcome::busy};
        world_.note(fmt::format("buyer {} {} {} of sale {}: {} {}", buyer.id,
                                action == Action::buy     ? "buys"
                                : action == Action::enter ? "enters for"
                                                          : "leaves",
                                applicant.quantity, sale.id, name(verdict.outcome),
                                verdict.order.value_or(OrderId{})));
        world_.books.check_pause(sale.id, verdict.outcome);
        if (verdict.units_left) ++world_.tally["campaign limit"];
        if (call.ids_used > 0) {
            const Looking looking{world_};
            const auto price = world_.servers.redis().run(
                "HGET", stores_.redis.keys().of(sale.key_tag(), Key::sale), "price");
            world_.books.decided_win({.sale = sale.id,
                                      .buyer = buyer.id,
                                      .order = call.fresh_ids.front(),
                                      .quantity = applicant.quantity,
                                      .price = price.is_nil() ? std::nullopt : std::optional{price.integer()},
                                      .subject = buyer.subject,
                                      .request = ids},
                                     verdict.outcome != Outcome::unconfirmed);
        }
        if (call.ids_used > 0 && place.id == buyer.id && dice.one_in(2))
            world_.people.present.push_back(std::exchange(place, world_.people.newcomer()));
        if (!call.promises_anything()) return;
        if (stores_.redis.vouches(reply.origin())) {
            ++world_.tally["told at once"];
            tell(sale.id, verdict);
        } else {
            call.require_backing(reply);
            waiting_.push_back({verdict, admission->backing.value(), world_.servers.now()});
        }
    }

    /// Tells those whose rows have come.
    void look_for_rows(Stores& stores) {
        std::erase_if(waiting_, [&](const Waiter& each) {
            return world_.servers.now() - each.since > std::chrono::seconds{6};
        });
        if (waiting_.empty()) return;
        std::vector<purchase::Backing> backings;
        backings.reserve(waiting_.size());
        for (const auto& waiter : waiting_) backings.push_back(waiter.backing);
        const auto found = purchase::look_for(stores.mysql, backings);
        for (auto at = found.size(); at-- > 0;) {
            if (found[at] == purchase::Progress::on_its_way) continue;
            if (found[at] == purchase::Progress::stored) {
                world_.note(
                    fmt::format("buyer {} of sale {} is told", backings[at].buyer, backings[at].sale));
                ++world_.tally["told when stored"];
                tell(backings[at].sale, waiting_[at].verdict);
            }
            waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(at));
        }
    }

private:
    struct Waiter {
        Verdict verdict;
        purchase::Backing backing;
        Instant since;
    };

    void tell(SaleId sale, const Verdict& verdict) {
        if (verdict.order) world_.books.told_win(*verdict.order);
        if (verdict.entry) world_.books.told_entry(sale, verdict.entry->entry);
    }

    std::vector<Waiter> waiting_;
    World& world_;
    Stores stores_;
    purchase::Options options_;
    purchase::IdPool ids_;
    Published<login::BanList> bans_;
    login::BanFollower follower_{stores_, bans_};
};

void restock(World& world, Stores& stores, Offer& offer) {
    const auto delta = world.dice.one_in(3) ? -1 : world.dice.from(1, 2);
    world.note(fmt::format("restocks sale {} by {}", offer.sale.id, delta));
    offer.most_units_asked_for += std::max<std::int64_t>(delta, 0);
    for (const auto total : std::set{offer.totals}) offer.totals.insert(total + delta);
    const auto total = sales::restock(stores, offer.sale.id, delta, "shop");
    world.note(total ? fmt::format("total {}", *total) : "refused");
    if (!total) return;
    // The reply leaves out the units that are written off.
    std::erase_if(offer.totals,
                  [&](std::int64_t each) { return each < *total || each > *total + offer.most_written_off; });
    promise(!offer.totals.empty() || world.books.gaps() > 0, "6: sale {} has lost a restock", offer.sale.id);
}

void call_off(World& world, Stores& stores, Offer& offer) {
    world.note(fmt::format("calls sale {} off", offer.sale.id));
    offer.may_be_called_off = true;
    if (!sales::call_off(stores, offer.sale.id, std::nullopt, "shop")) return;
    offer.is_called_off = true;
    ++world.tally["call-off"];
}

void change_price(World& world, Stores& stores, Offer& offer) {
    const auto price = world.dice.from(1, 99) * 100;
    world.note(fmt::format("prices sale {} at {}", offer.sale.id, price));
    offer.prices.insert(price);
    offer.all_prices.insert(price);
    const auto field = std::ranges::find(sale_fields(), "payValue", &Field::name);
    if (sales::edit_sale(stores, offer.sale.id, {{&*field}, {.pay_value = price}}, "shop"))
        offer.prices = {price};
}

void set_terms(World& world, Stores& stores, const std::string& campaign) {
    auto& dice = world.dice;
    const auto mostly = [&](std::int64_t value) {
        return dice.one_in(8) ? std::nullopt : std::optional{value};
    };
    const CampaignTerms terms{mostly(dice.from(4, 9)), mostly(dice.from(2, 4))};
    world.note(fmt::format("gives {} the capacity {} and the limit {}", campaign, terms.capacity.value_or(0),
                           terms.max_units.value_or(0)));
    auto& possible = world.books.halls.at(campaign).possible_terms;
    possible.push_back(terms);
    const auto answer = keeper::set_campaign_terms(stores, campaign, {true, true, terms}, "shop");
    world.note(answer ? "done" : "refused");
    if (answer) possible = {terms};
    if (!answer) possible.pop_back();
    if (answer && world.steps > 0) ++world.tally["new terms"];
}

void call_off_campaign(World& world, Stores& stores, const std::string& campaign) {
    world.note("calls off " + campaign);
    auto offers = world.books.offers | std::views::values | std::views::filter([&](const Offer& offer) {
                      return offer.sale.terms.campaign == campaign;
                  });
    for (auto& offer : offers) offer.may_be_called_off = true;
    if (!sales::call_off_campaign(stores, campaign, std::nullopt, "shop")) return;
    for (auto& offer : offers) offer.is_called_off = true;
}

void manage(World& world, Stores& stores) {
    const auto desk = world.merchant.take();
    if (!desk) return;
    auto& offer = world.dice.among(world.books.offers).second;
    const auto campaign = offer.sale.terms.campaign.value_or("");
    if (world.books.halls.contains(campaign) && world.dice.one_in(2))
        return world.dice.one_in(20) ? call_off_campaign(world, stores, campaign)
                                     : set_terms(world, stores, campaign);
    const auto deed = world.dice.from(1, 12);
    if (deed <= 4) return restock(world, stores, offer);
    if (deed <= 8) return change_price(world, stores, offer);
    if (deed == 9 && world.books.offers.size() < 6) return create_sale(world, stores);
    if (deed == 10 && world.dice.one_in(2)) return call_off(world, stores, offer);
    world.note(fmt::format("repairs sale {}", offer.sale.id));
    std::ignore = keeper::repair(stores, {.sale = offer.sale.id}, "shop");
}

/// Logs somebody in or out, or tries a token that was ended, as a gateway reads it.
void use_a_login(World& world, Stores& stores) {
    constexpr std::chrono::hours lifetime{1};
    auto& ended = world.books.ended_logins;
    if (!ended.empty() && world.dice.one_in(2)) {
        const auto token = world.dice.among(ended);
        const auto history = world.servers.history();
        login::end_sessions_again(stores, history);
        const auto session = stores.redis.run("HGET", login::session_key(token), "id");
        promise(session.is_nil() || stores.redis.history_of(session) != history || !world.books.is_strict(),
                "the login {} was ended, and works again", token);
    } else if (world.logins.size() < 3) {
        const login::Session session{.token = stores.environment.random_hex(4), .buyer = BuyerId{1}};
        login::create_sessions(stores.redis, {&session, 1}, lifetime);
        world.logins.push_back(session.token);
    } else {
        const auto token = world.logins.front();
        world.logins.pop_front();
        world.note("ends the login " + token);
        login::end_session(stores, token, lifetime);
        ended.push_back(token);
        ++world.tally["ended login"];
    }
}

/// Reads both feeds as a webhook would, now and then from the start, and the draws as the public does.
class Follower {
public:
    Follower(World& world, const StoreOptions& options) : world_{world}, stores_{options} {}

    void step() {
        if (world_.dice.one_in(8)) cursor_ = 0;
        for (const auto& event : orders::read_events(stores_.mysql, cursor_, 1000)) {
            world_.books.told_event(event);
            cursor_ = event.sequence;
        }
        for (const auto& event : orders::read_line_events(stores_.mysql, 0, 1000))
            world_.books.told_line_event(event);
        for (const auto& [id, offer] : world_.books.offers) {
            if (!offer.sale.terms.draw_time) continue;
            const auto steps_before = world_.steps;
            const auto draw = line::find_draw(stores_.mysql, id);
            // Another follower may have seen a later step of the draw while this reply was on its way.
            if (draw && !stores_.mysql.on_hold() && world_.steps == steps_before)
                world_.books.told_draw(id, *draw);
        }
    }

private:
    World& world_;
    Stores stores_;
    std::int64_t cursor_ = 0;
};

}  // namespace

void create_sale(World& world, Stores& stores) {
    const auto now = std::chrono::floor<std::chrono::seconds>(world.servers.now());
    Terms terms{.title = "Sale",
                .pay_value = 8000,
                .actual_value = 10'000,
                .begin = now - std::chrono::minutes{1},
                .end = now + std::chrono::hours{1},
                .pay_within = std::chrono::seconds{world.dice.from(3, 12)}};
    const auto kind = std::min<std::int64_t>(world.dice.from(0, 6), 5);
    if (kind == 1) std::tie(terms.max_quantity, terms.may_rebuy) = std::pair{3, false};
    if (kind == 2) std::tie(terms.campaign, terms.may_rebuy) = std::pair{"shoe", world.dice.one_in(2)};
    if (kind >= 3) std::tie(terms.max_quantity, terms.wait_list) = std::pair{2, true};
    if (kind == 4) terms.draw_time = now + std::chrono::seconds{world.dice.from(5, 20)};
    if (kind == 5) {
        std::tie(terms.campaign, terms.may_rebuy) = std::pair{"hall", !world.dice.one_in(3)};
        if (world.books.halls.try_emplace("hall").second) set_terms(world, stores, "hall");
    }

    for (auto sales = kind == 5 ? world.dice.from(2, 3) : kind == 2 ? 2 : 1; sales > 0; --sales) {
        const auto stock = world.dice.from(3, 6);
        const auto id = sales::create_voucher(stores, {terms, stock}).value();
        world.note(fmt::format(
            "sale {} is {}, with {} units", id,
            std::array{"plain", "for three at most", "in a campaign", "a wait list", "a draw", "in the hall"}
                .at(kind),
            stock));
        const Offer offer{{id, terms}, {stock}, {terms.pay_value}, {terms.pay_value}, stock};
        promise(world.books.offers.try_emplace(id, offer).second, "6: the sale id {} was given twice", id);
    }
}

std::vector<Actor> customers_of(World& world, const StoreOptions& options) {
    using std::chrono::milliseconds;
    const auto every = [](milliseconds pause, const auto& work) {
        return [pause, work] {
            work();
            return pause;
        };
    };
    const auto with_stores = [&](void (*work)(World&, Stores&)) {
        return [&world, work, stores = std::make_shared<Stores>(options)] { work(world, *stores); };
    };
    const auto buyers = std::make_shared<Buyers>(world, options);
    const auto follower = std::make_shared<Follower>(world, options);
    std::vector<Actor> actors{
        {"buyers", Actor::Kind::buyer, every(milliseconds{0}, [buyers] { buyers->step(); }), 6},
        {"winners", Actor::Kind::caller,
         every(milliseconds{800},
               [buyers, stores = std::make_shared<Stores>(options)] { buyers->look_for_rows(*stores); }),
         3},
        {"logins", Actor::Kind::caller, every(milliseconds{2000}, with_stores(use_a_login)), 2},
        {"shop", Actor::Kind::caller,
         every(milliseconds{0}, with_stores([](World& in, Stores& stores) { in.provider.trade(stores); })),
         9},
        {"provider", Actor::Kind::provider,
         every(milliseconds{300},
               with_stores([](World& in, Stores& stores) { in.provider.catch_up(stores); })),
         3},
        {"merchant", Actor::Kind::caller, every(milliseconds{2500}, with_stores(manage)), 3},
        {"support", Actor::Kind::caller, every(milliseconds{2500}, with_stores(help_a_buyer)), 3},
        {"calm support", Actor::Kind::caller, every(milliseconds{2000}, with_stores(help_a_buyer)), 4,
         /*is_spared=*/true},
        {"follower", Actor::Kind::caller, every(milliseconds{1500}, [follower] { follower->step(); })}};
    if (world.has_steward)
        actors.push_back(
            {"steward", Actor::Kind::provider, every(milliseconds{700}, with_stores(pause_or_resume)), 4});
    return actors;
}

}  // namespace seckill::sim
