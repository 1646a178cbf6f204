#include "buyers/look_up.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "buyers_sql.hpp"
#include "line/draw.hpp"
#include "line/on_behalf.hpp"
#include "orders/lookup.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::buyers {
namespace {

/// For the entries that Redis no longer has: earlier ones, and those of a retired sale.
void add_stored_entries(Stores& stores, SaleId sale, const std::set<Ticket>& tickets,
                        std::vector<EntryInSale>& found) {
    line::Record record{stores, sale};
    if (find_sale(stores.mysql, sale).value_or(Sale{}).drawn) line::give_ranks(stores, sale, record);
    for (const auto ticket : tickets) {
        if (const auto* const entry = record.find(ticket)) found.push_back({sale, {*entry}});
    }
}

void for_stored_entries(Stores& stores, BuyerId buyer,
                        const std::function<void(SaleId, const Entry&)>& visit) {
    stores.mysql.read([&] {
        for (std::int64_t last = 0, before = -1; last != before;) {
            stores.check_wanted();
            before = last;
            stores.mysql.query(statement(sql::pieces_that_mention, fmt::format(" {} ", buyer), last),
                               [&](Row row) {
                                   LinePiece piece;
                                   row.read(last, piece.sale, piece.packed);
                                   for (const auto& entry : piece.entries()) {
                                       if (entry.buyer == buyer) visit(piece.sale, entry);
                                   }
                               });
        }
    });
}

}  // namespace

std::vector<Order> all_orders_of(Stores& stores, const Buyer& buyer) {
    std::vector<Order> all;
    for (auto filter = orders::owned_by(buyer, {.limit = 1000});; filter.after = all.back().id) {
        const auto page = orders::find_orders(stores, filter);
        all.insert(all.end(), page.begin(), page.end());
        if (page.size() < filter.limit) return all;
    }
}

std::map<SaleId, std::set<Ticket>> stored_tickets_of(Stores& stores, const Buyer& buyer) {
    std::map<SaleId, std::set<Ticket>> tickets;
    for_stored_entries(stores, buyer.id, [&](SaleId sale, const Entry& entry) {
        if (entry.subject == buyer.subject) tickets[sale].insert(entry.ticket);
    });
    return tickets;
}

void refuse_user_id_as_subject(Stores& stores, const Buyer& buyer) {
    const auto id = parse_id<BuyerId>(buyer.subject);
    if (!id || !is_given_out_by_seckill(*id)) return;
    auto subject = stores.mysql.value<std::string>(statement(sql::subject_of_user, *id));
    if (!subject)
        for_stored_entries(stores, *id, [&](SaleId, const Entry& entry) { subject = entry.subject; });
    // Somebody may really have that name.
    if (!subject || !all_orders_of(stores, buyer).empty() || !stored_tickets_of(stores, buyer).empty())
        return;
    if (!subject->empty())
        throw Invalid{"subject", fmt::format("is the userId of the buyer \"{}\"; give that subject",
                                             printable(*subject))};
    if (is_test_buyer(*id)) throw Invalid{"subject", "is the userId of a test login, which has no subject"};
}

Dossier look_up(Stores& stores, const Buyer& buyer) {
    refuse_user_id_as_subject(stores, buyer);
    Dossier dossier{.buyer = buyer};
    auto only_stored = stored_tickets_of(stores, buyer);
    for (const auto& sale : sales_with_lines(stores.mysql)) {
        const auto answer =
            line::ask_for(stores, sale, purchase::Action::look, std::array{line::Entrant{buyer}});
        const auto& latest = answer.entries.front();
        if (!latest) continue;
        if (!answer.is_vouched_for)
            line::await(stores, [&] { return line::are_stored(stores, answer.backings); });
        dossier.entries.push_back({sale.id, *latest});
        only_stored[sale.id].erase(latest->entry.ticket);
    }
    for (const auto& [sale, tickets] : only_stored) {
        if (!tickets.empty()) add_stored_entries(stores, sale, tickets, dossier.entries);
    }
    std::ranges::sort(dossier.entries, {}, [](const EntryInSale& each) {
        return std::pair{each.sale, each.placed.entry.position % first_late_position};
    });
    // After the entries, so that one which has won has its order.
    dossier.orders = all_orders_of(stores, buyer);
    dossier.ban = login::find_ban(stores.mysql, buyer.id);
    return dossier;
}

}  // namespace seckill::buyers
