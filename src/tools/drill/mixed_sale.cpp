#include "tools/drill/mixed_sale.hpp"

#include <fmt/format.h>

#include <random>
#include <unordered_map>
#include <utility>

#include "line/verifier.hpp"
#include "tools/drill/crowd.hpp"
#include "tools/drill/progress.hpp"
#include "tools/drill/turns.hpp"

namespace seckill::cli::drill {
namespace {

/// How often a person who was refused presses the button again.
constexpr Seconds person_pause{5};
/// How often a script enters a draw.
constexpr std::int64_t script_entries = 5;
constexpr std::size_t one_cancels_in = 4;

/// What the drill knows of one buyer.
struct Seat {
    /// In a race, the order of the refusals; else the place or the rank. Zero: never had to wait.
    std::int64_t turn = 0;
    std::string ticket;
    std::int64_t told_rank = 0;
    bool told_of_order = false;
    bool has_row = false;
};

class MixedSale {
public:
    MixedSale(Stores& stores, const MixedPlan& plan) : stores_{stores}, plan_{plan}, options_{plan.options} {}

    MixedOutcome run() {
        MixedOutcome outcome{.kind = plan_.kind, .sale = sale_};
        arrive();
        if (plan_.kind == SaleKind::draw) draw_now(stores_, sale_);
        poll_until_sold({});
        outcome.first = share_of(rows_);
        ask_for_entries();

        std::vector<orders::Brief> cancelled;
        for (std::size_t i = 0; i < rows_.size(); i += one_cancels_in) cancelled.push_back(rows_[i]);
        tally_.returned_units = share_of(cancelled).units;
        poll_until_sold(cancelled);
        const Share all = share_of(rows_);
        outcome.freed = {all.orders - outcome.first.orders, all.units - outcome.first.units,
                         all.of_scripts - outcome.first.of_scripts};
        ask_for_entries();

        tally_.smallest_refused = smallest_waiting();
        outcome.promises = check_promises(stores_, sale_, tally_, options_, /*all_stored=*/true);
        if (plan_.kind == SaleKind::draw) outcome.promises.push_back(take_turns_from_draw());
        outcome.out_of_turn = units_out_of_turn(turns());
        if (has_line()) {
            outcome.promises.push_back(
                {.name = "Nobody jumps the line",
                 .kept = outcome.out_of_turn == 0,
                 .evidence = fmt::format("{} units out of turn", with_commas(outcome.out_of_turn))});
        }
        return outcome;
    }

private:
    void arrive() {
        Progress progress{std::string{name_of(plan_.kind)}, options_.buyers};
        const std::string& path = has_line() ? entry_path_ : buying_path_;
        const auto ask = [&](Site& shop, std::int64_t index) {
            progress.update(index + 1);
            return std::optional{ask_for_units(shop, path, index)};
        };
        for (auto times = plan_.kind == SaleKind::draw ? script_entries : 1; times > 0; --times)
            call_each(0, options_.scripts, ask);
        call_each(options_.scripts, options_.buyers, ask);
    }

    /// A buyer in a line learns of a win by asking. The first time, the line is at rest and gives the turns.
    void ask_for_entries() {
        if (!has_line()) return;
        const bool first_time = !std::exchange(asked_for_entries_, true);
        call_each(0, options_.buyers, [&](Site& shop, std::int64_t index) -> std::optional<Call> {
            if (!first_time && seat(index).told_of_order) return std::nullopt;
            return Call{shop.request("GET", entry_path_, plan_.buyers.token(index)),
                        [this, index, first_time](const Response& response, Seconds) {
                            const Heard heard = hear(response, "yes");
                            if (first_time) seat(index).turn = heard.place;
                            return note_answer(index, response, heard);
                        }};
        });
    }

    /// Makes the call, if any, of each buyer from `first` to before `end`.
    void call_each(std::int64_t first, std::int64_t end,
                   const std::function<std::optional<Call>(Site&, std::int64_t)>& call_of) {
        Callers callers{options_.patience};
        Site& shop = callers.site(plan_.shop);
        callers.add(shop, std::min(options_.connections, end - first), [&] {
            std::optional<Call> call;
            while (!call && first < end) call = call_of(shop, first++);
            return call;
        });
        callers.run([&] { return fmt::format("{} buyers still to ask", end - first); });
    }

    /// All who have nothing try to buy, and `cancelled` are cancelled meanwhile, until the units that are
    /// left satisfy nobody. If that never comes, the promises will show it.
    void poll_until_sold(std::span<const orders::Brief> cancelled) {
        using Steady = Connection::Clock;
        Progress progress{cancelled.empty() ? "Serving" : "Reselling", options_.stock};
        Callers callers{options_.patience};
        Site& shop = callers.site(plan_.shop);
        bool done = false;
        std::size_t cancelling = cancelled.size();
        const auto started = Steady::now();
        std::int64_t people_asked = 0;
        std::int64_t calls = 0;

        callers.add(shop, options_.connections, [&]() -> std::optional<Call> {
            if (done) return std::nullopt;
            const double people_due = static_cast<double>(options_.buyers - options_.scripts) *
                                      ((Steady::now() - started) / person_pause);
            const bool person = ++calls % 2 == 0 && static_cast<double>(people_asked) < people_due;
            if (person) ++people_asked;
            const auto index =
                person ? pick_waiting(options_.scripts, options_.buyers) : pick_waiting(0, options_.scripts);
            return index ? ask_for_units(shop, buying_path_, *index) : Call{};
        });
        callers.add(shop, std::min<std::int64_t>(options_.connections, 8), [&]() -> std::optional<Call> {
            if (cancelled.empty()) return std::nullopt;
            return cancel(shop, std::exchange(cancelled, cancelled.subspan(1)).front(), cancelling);
        });

        auto give_up = started + options_.patience + plan_.notice;
        auto next_look = started;
        std::int64_t sold = 0;
        callers.run([&] {
            if (const auto now = Steady::now(); !done && cancelling == 0 && now >= next_look) {
                if (const auto found = read_rows(); std::exchange(sold, found) != found)
                    give_up = now + options_.patience;
                done = options_.stock - progress.update(sold) < smallest_waiting() || now > give_up;
                next_look = now + 4 * (Steady::now() - now);
            }
            return fmt::format("{} of {} units sold", sold, options_.stock);
        });
    }

    /// At random, one of these buyers who has no order. It may miss one who is among many that have.
    std::optional<std::int64_t> pick_waiting(std::int64_t first, std::int64_t end) {
        for (int tries = 0; tries < 16; ++tries) {
            const auto index = std::uniform_int_distribution{first, end - 1}(random_);
            if (!seat(index).told_of_order && !seat(index).has_row) return index;
        }
        return std::nullopt;
    }

    Call ask_for_units(const Site& shop, std::string_view path, std::int64_t index) {
        return {shop.request("POST", path, plan_.buyers.token(index), quantity_json(quantity(index))),
                [this, index](const Response& response, Seconds) {
                    return note_answer(index, response, hear(response, "yes"));
                }};
    }

    Call cancel(const Site& shop, const orders::Brief& order, std::size_t& cancelling) {
        return {shop.request("POST", fmt::format("/voucher-order/{}/cancel", order.id),
                             plan_.buyers.token(index_of(order.buyer))),
                [this, &cancelling](const Response& response, Seconds) {
                    const Heard heard = hear(response, "yes");
                    if (is_passing_trouble(response) || heard.code == "busy" || heard.code == "unconfirmed")
                        return false;
                    if (heard.code != "yes") refuse_reply(plan_.shop, "a cancellation", response);
                    --cancelling;
                    return true;
                }};
    }

    /// Returns whether the answer is final.
    bool note_answer(std::int64_t index, const Response& response, const Heard& heard) {
        Seat& buyer = seat(index);
        if (!heard.ticket.empty()) {
            if (!buyer.ticket.empty() && buyer.ticket != heard.ticket) ++second_tickets_;
            buyer.ticket = heard.ticket;
            buyer.told_rank = heard.rank;
        }
        if (heard.order) {
            const auto told = tally_.wins.emplace(
                *heard.order, Tally::Win{.buyer = plan_.buyers.buyer(index), .quantity = quantity(index)});
            if (told.first->second.buyer != plan_.buyers.buyer(index)) ++tally_.repeated_ids;
            buyer.told_of_order = true;
            return true;
        }
        if (heard.code == "sold_out" || heard.code == "not_enough") {
            if (!has_line() && buyer.turn == 0) buyer.turn = ++refusals_;
            return true;
        }
        if (heard.code == "yes" || heard.code == "draw_pending") return true;
        if (heard.code == "no_entry") refuse_reply(plan_.shop, "a buyer who had entered", response);
        note_unsettled(tally_, plan_.buyers.buyer(index), plan_.shop, response, heard);
        return false;
    }

    /// Returns how many units are in live orders.
    std::int64_t read_rows() {
        std::vector<orders::Brief> rows;
        try {
            orders::for_orders_of_sale(stores_.mysql, sale_, [&](std::span<const orders::Brief> page) {
                rows.insert(rows.end(), page.begin(), page.end());
            });
            rows_ = std::move(rows);
        } catch (const MySqlError&) {
            rows.clear();  // An outage may be what is rehearsed, and the last rows stand until it is over.
        }
        std::int64_t units = 0;
        for (const orders::Brief& row : rows_) {
            seat(index_of(row.buyer)).has_row = true;
            if (is_live(row.state)) units += row.quantity;
        }
        return units;
    }

    /// The turns are the ranks as an outsider computes them, not as the service tells them.
    Promise take_turns_from_draw() {
        const auto draw =
            line::fetch_draw(fmt::format("{}/voucher/seckill/{}/draw", plan_.shop.url(), sale_));
        const auto repeated = line::repeat_draw(draw);
        std::unordered_map<std::string_view, std::int64_t> ranks;
        for (std::int64_t rank = 0; const line::RankedEntry& entry : repeated.ranking)
            ranks[entry.ticket] = ++rank;
        std::int64_t agreed = 0;
        for (Seat& buyer : seats_) {
            buyer.turn = ranks[buyer.ticket];
            if (buyer.turn != 0 && buyer.turn == buyer.told_rank) ++agreed;
        }
        return {.name = "The draw repeats",
                .kept = agreed == options_.buyers && draw.entries == options_.buyers && second_tickets_ == 0,
                .evidence = fmt::format(
                    "{} of {} entries were told the rank that the public routes give; {} second tickets",
                    with_commas(agreed), with_commas(draw.entries), with_commas(second_tickets_))};
    }

    [[nodiscard]] std::vector<Turn> turns() {
        std::vector<Turn> turns;
        for (std::int64_t index = 0; index < options_.buyers; ++index) {
            if (seat(index).turn != 0)
                turns.push_back({seat(index).turn, quantity(index), seat(index).has_row});
        }
        return turns;
    }

    [[nodiscard]] std::int64_t smallest_waiting() {
        std::int64_t smallest = INT64_MAX;
        for (std::int64_t index = 0; index < options_.buyers && smallest > 1; ++index) {
            if (!seat(index).has_row) smallest = std::min(smallest, quantity(index));
        }
        return smallest;
    }

    [[nodiscard]] Share share_of(std::span<const orders::Brief> rows) const {
        Share share{.orders = std::ssize(rows)};
        for (const orders::Brief& row : rows) {
            share.units += row.quantity;
            if (index_of(row.buyer) < options_.scripts) share.of_scripts += row.quantity;
        }
        return share;
    }

    [[nodiscard]] bool has_line() const { return plan_.kind != SaleKind::race; }
    [[nodiscard]] std::int64_t quantity(std::int64_t index) const {
        return quantity_of(index, options_.max_quantity);
    }
    [[nodiscard]] std::int64_t index_of(BuyerId buyer) const {
        return number(buyer) - number(plan_.buyers.buyer(0));
    }
    Seat& seat(std::int64_t index) { return seats_.at(static_cast<std::size_t>(index)); }

    Stores& stores_;
    const MixedPlan& plan_;
    const Options& options_;
    const SaleId sale_ = create_drill_sale(stores_, options_, plan_.kind);
    const std::string buying_path_ = fmt::format("/voucher-order/seckill/{}", sale_);
    const std::string entry_path_ = buying_path_ + "/entry";

    std::vector<Seat> seats_ = std::vector<Seat>(static_cast<std::size_t>(options_.buyers));
    std::vector<orders::Brief> rows_;
    Tally tally_;
    std::int64_t refusals_ = 0;
    std::int64_t second_tickets_ = 0;
    bool asked_for_entries_ = false;
    std::minstd_rand random_{std::random_device{}()};
};

}  // namespace

MixedOutcome rehearse_mixed_sale(Stores& stores, const MixedPlan& plan) {
    return MixedSale{stores, plan}.run();
}

}  // namespace seckill::cli::drill
