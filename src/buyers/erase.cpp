#include "buyers/erase.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "buyers/erased_list.hpp"
#include "buyers/look_up.hpp"
#include "buyers/obstacles.hpp"
#include "buyers/scrub.hpp"
#include "buyers_lua.hpp"
#include "buyers_sql.hpp"
#include "carry/parked.hpp"
#include "journal/sale_writes.hpp"
#include "line/on_behalf.hpp"
#include "login/ended_logins.hpp"
#include "login/logins.hpp"
#include "orders/lookup.hpp"
#include "orders/owed.hpp"
#include "orders/release.hpp"
#include "store/mysql/erased_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::buyers {
namespace {

metrics::Counter erasures{{"buyers_erased_total", "Buyers who were erased."}};

class Eraser {
public:
    Eraser(Stores& stores, const Buyer& buyer)
        : stores_{stores}, buyer_{buyer}, alias_{alias_from(stores.environment.random_number())} {}

    Answer<Erasure> run() {
        const Records::SameHistory same_history{stores_.mysql};
        const auto erasable = orders_if_erasable(stores_, buyer_);
        if (!erasable) return tl::unexpected{erasable.error()};
        if (stores_.mysql.on_hold()) throw OnHold{};

        carry::rename_in_parked(stores_, buyer_, alias_);
        stores_.may_have_changed = true;
        const auto tokens = login::sessions_of(stores_.redis, buyer_);
        for (const auto& token : tokens) login::end_session(stores_, token, {});
        auto sales = leave_lines();
        for (const auto& order : *erasable) {
            if (const auto sale = find_sale(stores_.mysql, order.sale)) sales.insert(sale->key_tag());
        }
        await_messages(sales);
        auto orders = orders_if_erasable(stores_, buyer_);  // An entry may have won meanwhile.
        if (!orders) return tl::unexpected{orders.error()};
        orders_ = std::move(*orders);
        const auto entries = list_entries();
        list_orders_and_bans();
        await_releases();

        rename_in_mysql();
        copy_erased_to_redis(stores_.redis, erased_);
        rename_in_sales();
        keep_erased_out_of_journal(stores_, {erased_, buyer_.id});
        await_rebuilds();
        return Erasure{std::ssize(orders_), entries, std::ssize(tokens)};
    }

private:
    /// Returns how many there are.
    std::int64_t list_entries() {
        for (const auto& [sale, tickets] : stored_tickets_of(stores_, buyer_)) {
            for (const auto ticket : tickets)
                erased_.items[static_cast<std::int64_t>(ticket)] = {sale, alias_};
        }
        stores_.mysql.query(statement(sql::tickets_of_orders, buyer_.id, buyer_.subject), [&](Row row) {
            SaleId sale{};
            std::int64_t ticket = 0;
            row.read(sale, ticket);
            erased_.items[ticket] = {sale, alias_};
        });
        return std::ssize(erased_.items);
    }

    void list_orders_and_bans() {
        for (const auto& order : orders_) erased_.items[number(order.id)] = {order.sale, alias_};
        // An order that was rejected because another buyer's has its id must not take that one along.
        for (const auto taken :
             stores_.mysql.column<std::int64_t>(statement(sql::ids_of_other_orders, buyer_.id)))
            erased_.items.erase(taken);
        for (const auto ban : stores_.mysql.column<std::int64_t>(statement(sql::ban_rows_of, buyer_.id)))
            erased_.items[ban] = {SaleId{}, alias_};
    }

    /// Returns the sales in which they have an entry.
    std::set<KeyTag> leave_lines() {
        std::set<KeyTag> sales;
        for (const auto& sale : sales_with_lines(stores_.mysql)) {
            auto answer =
                line::ask_for(stores_, sale, purchase::Action::leave, std::array{line::Entrant{buyer_}});
            // An entry that won at once has its order stored, but perhaps not yet itself.
            for (auto& backing : answer.backings)
                backing.line_change = std::max(
                    backing.line_change, answer.entries.front().value().entry.position % first_late_position);
            line::await(stores_, [&] { return line::are_stored(stores_, answer.backings); });
            if (answer.entries.front()) sales.insert(sale.key_tag());
        }
        return sales;
    }

    /// A release names its buyer, and would miss an order that has been renamed.
    void await_releases() {
        for (const auto& order : orders_) {
            orders::apply_owed_releases(stores_, order.sale);
            orders::for_owed_releases(stores_.mysql, order.sale, [&](std::span<const orders::Release> page) {
                for (const auto& release : page) {
                    if (std::ranges::count(release.orders, order.id, &Holder::order) > 0)
                        throw std::runtime_error{"the units of an order are not back on sale yet"};
                }
            });
        }
    }

    /// The keeper may have stored from Redis what still lies in an outbox or in the queue. An earlier entry,
    /// which Redis no longer has, may be nowhere else.
    void await_messages(const std::set<KeyTag>& sales) {
        if (sales.empty()) return;
        for (const auto sale : sales) {
            const auto key = stores_.redis.keys().of(sale, Key::outbox);
            const auto newest = stores_.redis.run("XREVRANGE", key, "+", "-", "COUNT", 1).array();
            if (newest.empty()) continue;
            line::await(stores_, [&] {
                return stores_.redis.run("XRANGE", key, "-", newest.front().array().at(0).text(), "COUNT", 1)
                    .array()
                    .empty();
            });
        }
        line::await(stores_, [this] { return stores_.queues.orders().messages == 0; });
    }

    [[nodiscard]] std::set<SaleId> own_sales() const {
        std::set<SaleId> sales;
        for (const auto& [reference, item] : erased_.items) sales.insert(item.sale);
        return sales;
    }

    static std::vector<SaleId> ids_of(const std::set<SaleId>& sales) { return {sales.begin(), sales.end()}; }

    /// Whether the orders are still those that were found erasable, under this name.
    bool orders_are_unchanged(Transaction& transaction, const Buyer& name) {
        const auto rows =
            orders::find_stored(transaction, orders::owned_by(name, {.limit = orders_.size() + 1}));
        return std::ranges::equal(rows, orders_, [](const Order& row, const Order& before) {
            return std::tuple{row.id, row.state, row.later_changes.size()} ==
                   std::tuple{before.id, before.state, before.later_changes.size()};
        });
    }

    void rename_in_mysql() {
        if (erased_.items.empty() && orders_.empty()) return;
        stores_.transact([&](Transaction& transaction) {
            Scrubber scrubber{transaction, erased_, buyer_.id};
            if (!erased_among(transaction, erased_.items | std::views::keys).items.empty())
                throw std::runtime_error{"another erasure of this buyer has come first"};
            scrubber.rename_in_lists();  // The long part comes before the locks.
            const auto sales = sales_with_keys_of_buyer(transaction);
            lock_sales(transaction, sales);
            login::lock_bans(transaction);
            transaction.value(statement(sql::lock_orders_of, buyer_.id));
            if (transaction.on_hold() || !orders_are_unchanged(transaction, buyer_) ||
                login::find_ban(transaction, buyer_.id))
                throw std::runtime_error{"the buyer's orders or ban have just changed"};
            record_erased(transaction, erased_);
            scrubber.rename_in_lists();
            scrubber.rename_in_rows();
            transaction.write(Unjournalled::harmless_to_lose,
                              statement(sql::rename_other_rejections, alias_, buyer_.id, buyer_.subject));
            for (auto& sale : find_sales(transaction, ids_of(sales))) ask_for_rebuild(transaction, sale);
            return true;
        });
    }

    /// A retired sale has no keys, but its orders are in its campaign's record, which only a rebuild makes
    /// anew.
    std::set<SaleId> sales_with_keys_of_buyer(Transaction& transaction) {
        auto sales = own_sales();
        for (const auto& order : orders_) {
            const auto sale = find_sale(transaction, order.sale);
            if (!sale || !sale->retired || !sale->terms.campaign ||
                !counts_against_buyer(order, *sale, stores_.policy))
                continue;
            for (const auto& other : sales_of_campaign(transaction, *sale->terms.campaign)) {
                sales.insert(other.id);
                to_rebuild_.insert(other.id);
            }
        }
        return sales;
    }

    /// `rename_in_sales` takes that back. If it never runs, the rebuild does its work.
    void ask_for_rebuild(Transaction& transaction, Sale& sale) {
        if (sale.retired || !sale.adopted) return;
        // An erasure must not take back what another has asked for.
        const bool is_first = sale.needs_rebuild == RebuildCause::none && !to_rebuild_.contains(sale.id);
        if (sale.needs_rebuild == RebuildCause::none || sale.needs_rebuild == RebuildCause::erasure)
            sale.needs_rebuild = is_first ? RebuildCause::erasure : RebuildCause::erasures;
        update_sale(transaction, sale);
        if (is_first) generations_[sale.id] = sale.generation;
    }

    void rename_in_sales() {
        static const redis::Script script{lua::rename_lua};
        const auto sales = own_sales();
        stores_.transact([&](Transaction& transaction) {
            lock_sales(transaction, sales);
            transaction.journal_what_it_read();
            // The release of a refund that came in between has missed its order.
            const bool may_rename = orders_are_unchanged(transaction, {alias_});
            for (auto& sale : find_sales(transaction, ids_of(sales))) {
                const auto asked = generations_.find(sale.id);
                if (!may_rename || asked == generations_.end() || asked->second != sale.generation ||
                    sale.needs_rebuild != RebuildCause::erasure)
                    continue;
                const auto reply = stores_.redis.call(script, stores_.redis.keys().up_to(sale.key_tag()),
                                                      sale.id, redis::ServerHistory{}, buyer_.id, alias_,
                                                      erased_.items | std::views::keys);
                require_current_redis(stores_.redis, reply, sale);
                if (reply.text() != "renamed") continue;
                sale.needs_rebuild = RebuildCause::none;
                update_sale(transaction, sale);
            }
            return true;
        });
    }

    /// Also those of an earlier try at this erasure, which may have got no further than the commit.
    void await_rebuilds() {
        auto sales = own_sales();
        sales.insert(to_rebuild_.begin(), to_rebuild_.end());
        for (const auto sale : stores_.mysql.column<SaleId>(
                 statement(sql::sales_to_rebuild_for, RebuildCause::erasure, RebuildCause::erasures)))
            sales.insert(sale);
        line::await(stores_, [&] {
            return std::ranges::all_of(find_sales(stores_.mysql, ids_of(sales)), [&](const Sale& sale) {
                return sale.retired || (sale.needs_rebuild == RebuildCause::none &&
                                        inspect(stores_.redis, sale.key_tag()).loaded());
            });
        });
    }

    Stores& stores_;
    const Buyer& buyer_;
    BuyerId alias_;
    std::vector<Order> orders_;
    Erased erased_;
    std::set<SaleId> to_rebuild_;
    /// Of the sales in which this erasure alone has asked for a rebuild.
    std::map<SaleId, std::int64_t> generations_;
};

}  // namespace

Answer<Erasure> erase(Stores& stores, const Buyer& buyer, std::string_view actor) {
    refuse_user_id_as_subject(stores, buyer);
    return Eraser{stores, buyer}.run().map([&](const Erasure& erasure) {
        erasures.add();
        log::info("buyer_erased", {{"by", actor}, {"orders", erasure.orders}, {"entries", erasure.entries}});
        return erasure;
    });
}

}  // namespace seckill::buyers
