#include "provider.hpp"

#include "actors.hpp"
#include "orders/lookup.hpp"
#include "orders/payments.hpp"
#include "orders/takings.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::sim {
namespace {

using std::chrono::milliseconds;
using enum OrderState;

constexpr std::array change_names{"checkout", "pay",          "cancel", "expire",  "redeem",
                                  "unredeem", "begin_refund", "refund", "call_off"};

std::vector<orders::StrayPayment> due_strays(Stores& stores) {
    return orders::list_stray_payments(stores.mysql, orders::StrayPayment::State::due, {}, 1000);
}

/// Mostly one that is stored, and can still change.
OrderId pick_an_order(World& world) {
    auto id = world.dice.among(world.books.wins).first;
    for (int tries = 0; tries < 6; ++tries) {
        const auto& win = world.books.wins.at(id);
        const bool can_change = win.state <= paid || (is_live(win.state) && win.is_handled_in_parts());
        if (can_change && world.servers.now() - time_of(id) > std::chrono::seconds{1}) break;
        id = world.dice.among(world.books.wins).first;
    }
    return id;
}

/// As the shop or as its buyer.
std::optional<Order> look_at(World& world, Stores& stores, OrderId id) {
    auto& books = world.books;
    const auto win = books.wins.at(id);
    world.note(fmt::format("looks at order {}", id));
    const bool was_strict = books.is_strict();
    auto order = orders::find_order(
        stores, id,
        world.dice.one_in(2) ? std::optional{Buyer{win.claim.buyer, win.claim.subject}} : std::nullopt);
    world.note(std::string{order ? name(order->state) : wording_of(order.error().why).code});
    if (!stores.mysql.on_hold() && books.is_strict()) {
        // Its buyer may have been erased while it was being looked for.
        const bool must_exist = win.was_told && was_strict && !books.may_be_erased.contains(win.claim.buyer);
        promise(order || !must_exist || order.error().why == Denial::order_queued,
                "2: order {} is said not to exist", id);
        // An unpaid order that MySQL lost is queued until it has been stored again.
        if (order && (order->state != queued || win.state != unpaid))
            books.told_state(id, order->state, win.state);
    }
    return order ? std::optional{std::move(*order)} : std::nullopt;
}

}  // namespace

void Provider::trade(Stores& stores) {
    auto& dice = world_.dice;
    if (world_.books.wins.empty()) return;
    if (dice.one_in(12)) return plan_return_of_a_stray(stores);
    const auto order = look_at(world_, stores, pick_an_order(world_));
    if (!order || !world_.books.wins.contains(order->id) || dice.one_in(8)) return;

    auto& win = world_.books.wins.at(order->id);
    auto& call = !order->was_paid() && dice.one_in(5)    ? plan(order->id, {.change = Change::cancel})
                 : !order->was_paid() || dice.one_in(12) ? plan_payment(*order)
                 : win.is_handled_in_parts()             ? plan_part(*order)
                                                         : plan_whole_change(*order);
    if (call.request.instruction.change == Change::cancel) win.asked_for.insert(cancelled);
    if (call.request.instruction.change == Change::pay) win.asked_for.insert(paid);
    if (dice.one_in(4)) {
        call.due += milliseconds{dice.from(500, 8000)};
    } else {
        make(stores, call);
    }
}

void Provider::catch_up(Stores& stores) {
    std::vector<Call*> due;
    for (auto& call : calls_) {
        if (!call.is_under_way && call.due <= world_.servers.now()) due.push_back(&call);
    }
    if (!due.empty()) make(stores, *world_.dice.among(due));
}

Provider::Call& Provider::plan(OrderId order, Instruction instruction) {
    instruction.actor = "shop";
    return calls_.emplace_back(Call{.request = {.order = order, .instruction = std::move(instruction)},
                                    .due = world_.servers.now()});
}

Provider::Call& Provider::plan_payment(const Order& order) {
    auto& dice = world_.dice;
    if (dice.one_in(5))
        return plan(order.id, {.change = Change::checkout,
                               .until = world_.servers.now() + milliseconds{dice.from(1000, 15'000)}});
    const auto id = fmt::format("payment-{}", ledger_.size() + 1);
    const auto amount = order.pay_value.value_or(1) + (dice.one_in(12) ? 50 : 0);
    ledger_[id] = {order.id, amount, amount};
    auto& win = world_.books.wins.at(order.id);
    if (!win.is_handled_in_parts() && dice.one_in(6)) {
        // The buyer takes it back at the provider, whose two reports come in either order.
        win.asked_for.insert(refunded);
        plan(order.id, {.change = Change::refund, .payment = {id}});
        auto& late = plan(order.id, {.change = Change::pay, .payment = {id}, .amount = amount});
        late.due += milliseconds{2000};
        return late;
    }
    return plan(order.id, {.change = Change::pay, .payment = {id}, .amount = amount});
}

Provider::Call& Provider::plan_whole_change(const Order& order) {
    const bool redeems = world_.dice.one_in(3);
    world_.books.wins.at(order.id).asked_for.insert(redeems ? redeemed : refunded);
    if (redeems) return plan(order.id, {.change = Change::redeem});
    return plan(order.id, {.change = Change::refund, .payment = {order.payment_id.value()}});
}

Provider::Call& Provider::plan_part(const Order& order) {
    auto& dice = world_.dice;
    world_.books.wins.at(order.id).asked_for.insert({redeemed, refunding, refunded});
    constexpr std::array changes{Change::redeem, Change::redeem, Change::unredeem, Change::begin_refund,
                                 Change::refund, Change::refund, Change::refund};
    Instruction part{.change = dice.among(changes), .quantity = dice.one_in(5) ? 2 : 1};
    if (part.change == Change::refund || part.change == Change::begin_refund) {
        if (dice.one_in(6)) part.quantity = 0;
        const auto price = order.pay_value.value() / order.quantity * *part.quantity;
        part.amount = dice.one_in(3) ? dice.from(1, 99) : price;
        part.payment = {order.payment_id.value()};
        part.restock = !dice.one_in(4);
        if (!*part.restock) world_.books.offers.at(order.sale).most_written_off += *part.quantity;
    }
    auto& call = plan(order.id, part);
    call.request.key = {fmt::format("key-{}", ++keys_), "part"};
    return call;
}

void Provider::plan_return_of_a_stray(Stores& stores) {
    const auto strays = due_strays(stores);
    if (!strays.empty()) plan({}, {.payment = {world_.dice.among(strays).id}}).returns_stray = true;
}

void Provider::make(Stores& stores, Call& call) {
    // A call that throws stays, and is made again.
    call.is_under_way = true;
    std::shared_ptr<void> until_it_ends{nullptr, [&call](void*) { call.is_under_way = false; }};
    std::optional<bool> is_confirmed;
    if (call.returns_stray) {
        world_.note("has returned " + call.request.instruction.payment.id);
        is_confirmed =
            orders::return_stray_payment(stores, call.request.instruction.payment.id, "shop").has_value();
    } else {
        is_confirmed = change_order(stores, call);
    }
    until_it_ends.reset();
    if (!is_confirmed) return;

    if (*is_confirmed && !std::exchange(call.was_confirmed, true)) book(call);
    if (world_.is_stormy && world_.dice.one_in(6)) {
        call.due = world_.servers.now() + milliseconds{world_.dice.from(0, 5000)};
        ++world_.tally["repeated call"];
    } else {
        calls_.remove_if([&](const Call& each) { return &each == &call; });
    }
}

std::optional<bool> Provider::change_order(Stores& stores, const Call& call) try {
    auto& books = world_.books;
    const auto& request = call.request;
    const auto& instruction = request.instruction;
    world_.note(fmt::format("{} order {}: {} units for {}, {} {}",
                            change_names.at(static_cast<std::size_t>(instruction.change)), request.order,
                            instruction.quantity.value_or(-1), instruction.amount.value_or(-1),
                            instruction.payment.id, request.key ? request.key->key : ""));
    const auto win = books.wins.find(request.order);
    const auto before = win == books.wins.end() ? queued : win->second.state;
    const bool was_called_off =
        win != books.wins.end() && books.offers.at(win->second.claim.sale).is_called_off;
    const auto gaps_before = books.gaps();

    std::optional<Answer<orders::Changed>> answer;
    if (request.key || world_.dice.one_in(2)) {
        answer = orders::change_order(stores, request);
    } else if (const auto of_group = *orders::change_orders(stores, {&request, 1}).front();
               std::holds_alternative<Answer<orders::Changed>>(of_group)) {
        answer = std::get<Answer<orders::Changed>>(of_group);
    }
    world_.note(std::string{!answer   ? "no answer"
                            : *answer ? name((*answer)->order.state)
                                      : wording_of(answer->error().why).code});
    if (!answer || (!*answer && answer->error().why == Denial::order_queued)) return std::nullopt;
    if (!*answer) ++world_.tally[std::string{wording_of(answer->error().why).code}];
    if (books.gaps() != gaps_before) return answer->has_value();

    if (const auto state = *answer ? (*answer)->order.state : answer->error().state)
        books.told_state(request.order, *state, before);
    const bool is_news = *answer && !(*answer)->repeated && !request.key;
    if (is_news && instruction.change == Change::redeem) books.told_redeemed(request.order);
    promise(!is_news || !was_called_off || books.gaps() > 0 ||
                (instruction.change != Change::pay && instruction.change != Change::redeem),
            "8: order {} was paid or redeemed after its sale was called off", request.order);
    return answer->has_value();
} catch (const Invalid& invalid) {
    world_.note(invalid.what());
    return false;
}

/// The provider gives money back once the service has agreed to it.
void Provider::book(const Call& call) {
    const auto& [order, instruction, buyer, key, checked] = call.request;
    const bool refunds = call.returns_stray || instruction.change == Change::refund;
    if (refunds && !key) ledger_.at(instruction.payment.id).held = 0;
    if (call.returns_stray) ++world_.tally["returned stray"];
    if (!key) return;

    ++world_
          .tally[fmt::format("{} of a part", change_names.at(static_cast<std::size_t>(instruction.change)))];
    auto& units = units_[order];
    const auto quantity = instruction.quantity.value();
    if (instruction.change == Change::redeem) units.redeemed += quantity;
    if (instruction.change == Change::unredeem) units.redeemed -= quantity;
    if (!refunds) return;
    const auto win = world_.books.wins.find(order);
    units.refunded += quantity;
    ledger_.at(instruction.payment.id).held -= instruction.amount.value();
    if (win != world_.books.wins.end() && !instruction.restock.value())
        written_off_[win->second.claim.sale] += quantity;
}

void Provider::reconcile(Stores& stores) {
    for (auto& [id, charge] : ledger_) {
        world_.note("reconciles " + id);
        const auto paid_order = orders::change_order(
            stores, {charge.order,
                     {.change = Change::pay, .actor = "shop", .payment = {id}, .amount = charge.amount}});
        if (!paid_order) {
            promise(orders::return_stray_payment(stores, id, "shop").has_value(),
                    "8: {} is refused with {}, and is not stray", id,
                    wording_of(paid_order.error().why).code);
            charge.held = 0;
            continue;
        }
        const auto in_books = charge.amount - paid_order->order.refunded_value;
        charge.held = std::clamp<std::int64_t>(charge.held, 0, in_books);
        if (charge.held == in_books) continue;
        const Instruction lost_refunds{
            .change = Change::refund, .actor = "shop", .quantity = 0, .amount = in_books - charge.held};
        promise(orders::change_order(
                    stores, {.order = charge.order, .instruction = lost_refunds, .key = {{id, "lost"}}})
                    .has_value(),
                "8: the lost refunds of {} cannot be booked", id);
    }
}

void Provider::check_books(Stores& stores) const {
    std::int64_t held = 0;
    for (const auto& [id, charge] : ledger_) held += charge.held;
    Takings takings;
    for (const auto& [sale, of_sale] : orders::takings_by_sale(stores.mysql, {})) takings += of_sale;
    std::int64_t stray = 0;
    for (const auto& payment : due_strays(stores)) stray += payment.amount.value();
    promise(takings.net_value() + stray == held,
            "8: the provider holds {}, but the takings are {} and {} is stray", held, takings.net_value(),
            stray);

    for (const auto& order : orders::find_stored(stores.mysql, {.limit = 10'000})) {
        promise(order.redeemed_quantity + order.refunded_quantity <= order.quantity,
                "8: a unit of order {} is both redeemed and refunded", order.id);
        const auto confirmed = units_.find(order.id);
        if (confirmed == units_.end() || world_.books.gaps() > 0) continue;
        const auto [redeemed_units, refunded_units] = confirmed->second;
        promise(order.redeemed_quantity == redeemed_units && order.refunded_quantity == refunded_units,
                "6: of order {}, {} units were redeemed and {} refunded, and its row says {} and {}",
                order.id, redeemed_units, refunded_units, order.redeemed_quantity, order.refunded_quantity);
    }
    for (const auto& [id, units] : written_off_) {
        promise(world_.books.gaps() > 0 || find_sale(stores.mysql, id).value().written_off == units,
                "1: sale {} has not written off {} units", id, units);
    }
}

}  // namespace seckill::sim
