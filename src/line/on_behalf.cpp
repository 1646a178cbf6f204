#include "line/on_behalf.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "line/admit_by_rules.hpp"
#include "line/entries.hpp"
#include "purchase/call.hpp"
#include "sales/actions.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::line {
namespace {

[[noreturn]] void refuse_for_now(SaleId sale) {
    throw std::runtime_error{fmt::format("sale {} is being rebuilt or edited", sale)};
}

purchase::Call call_for(const Sale& sale, purchase::Action action, std::span<const Entrant> entrants) {
    const auto rules = std::make_shared<const purchase::Rules>(
        purchase::Rules{sale.key_tag().campaign, sale.terms.required_group.value_or("")});
    purchase::Call call{{}};
    call.applicants.clear();
    for (const auto& [buyer, ticket] : entrants)
        call.applicants.push_back(
            {.sale = sale.id, .action = action, .ticket = ticket, .buyer = &buyer, .rules = rules});
    return call;
}

/// Redis keeps entries by buyer, so this goes through them all.
std::optional<Entrant> entrant_with(Stores& stores, const Sale& sale, Ticket ticket) {
    const auto before = inspect(stores.redis, sale.key_tag());
    std::optional<Entrant> found;
    scan_entries(stores, sale.key_tag(), [&](std::span<const Entry> entries) {
        if (const auto entry = std::ranges::find(entries, ticket, &Entry::ticket); entry != entries.end())
            found = {{entry->buyer, entry->subject}, ticket};
    });
    const auto after = inspect(stores.redis, sale.key_tag());
    if (!before.loaded() || !after.loaded() || before.generation != after.generation) refuse_for_now(sale.id);
    return found;
}

}  // namespace

Answered ask_for(Stores& stores, const Sale& sale, purchase::Action action,
                 std::span<const Entrant> entrants) {
    auto call = call_for(sale, action, entrants);
    redis::Request request;
    call.add_to(request, stores.redis.keys(), {.rules_script = &admit_by_rules_script()});
    const auto reply = std::move(stores.redis.execute(std::move(request)).front());
    call.read(reply);
    Answered answered;
    if (call.promises_anything()) {
        if (action == purchase::Action::leave) announce(stores.redis, std::array{sale.key_tag()});
        call.require_backing(reply);
        answered.is_vouched_for = stores.redis.vouches(reply.origin());
    }
    for (const auto& admission : call.admissions) {
        if (!admission || admission->verdict.outcome == Outcome::busy) refuse_for_now(sale.id);
        const auto& entry = admission->verdict.entry;
        answered.entries.push_back(entry ? std::optional{*entry} : std::nullopt);
        if (admission->backing) answered.backings.push_back(*admission->backing);
    }
    return answered;
}

bool are_stored(Stores& stores, std::span<const purchase::Backing> backings) {
    if (backings.empty()) return true;
    const auto found = purchase::look_for(stores.mysql, backings);
    if (const auto late = std::ranges::find(found, purchase::Progress::overtaken); late != found.end())
        refuse_for_now(backings[late - found.begin()].sale);
    return std::ranges::count(found, purchase::Progress::on_its_way) == 0;
}

void await(Stores& stores, const std::function<bool()>& has_arrived) {
    using std::chrono::milliseconds;
    const auto until = stores.environment.steady_now() + std::chrono::seconds{5};
    for (milliseconds pause{10}; !has_arrived(); pause = std::min(2 * pause, milliseconds{250})) {
        if (stores.environment.steady_now() > until)
            throw std::runtime_error{"Redis and MySQL have not caught up with each other in time"};
        stores.environment.sleep(pause);
    }
}

Answer<PlacedEntry> remove_entry(Stores& stores, SaleId id, Ticket ticket, std::string_view actor) {
    const auto sale = find_sale(stores.mysql, id);
    if (!sale) return deny(Denial::no_such_sale);
    if (sale->retired) return deny(Denial::retired);
    const auto entrant = sale->ruled ? entrant_with(stores, *sale, ticket) : std::nullopt;
    if (!entrant) return deny(Denial::no_such_entry);

    const auto before = ask_for(stores, *sale, purchase::Action::look, {&*entrant, 1}).entries.front();
    stores.may_have_changed = true;
    const auto answered = ask_for(stores, *sale, purchase::Action::leave, {&*entrant, 1});
    const auto& after = answered.entries.front();
    if (!answered.is_vouched_for) await(stores, [&] { return are_stored(stores, answered.backings); });
    if (!before || !after) return deny(Denial::no_such_entry);
    if (after->entry.state == EntryState::won) return deny(Denial::entry_has_won);
    if (before->entry.state == EntryState::waiting) {
        stores.transact([&](Transaction& transaction) {
            sales::record_action(transaction, id, "remove_entry", actor,
                                 {{"ticket", {{"from", to_string(ticket)}}}});
            return true;
        });
    }
    return *after;
}

}  // namespace seckill::line
