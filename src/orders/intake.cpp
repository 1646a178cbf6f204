#include "orders/intake.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <set>

#include "base/log.hpp"
#include "journal/sale_writes.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "orders/set_aside.hpp"
#include "orders/status.hpp"
#include "orders/takings.hpp"
#include "orders_sql.hpp"
#include "store/mysql/erased_rows.hpp"
#include "store/mysql/insertion.hpp"
#include "store/redis/holders.hpp"

namespace seckill::orders {
namespace {

metrics::Counter stored_orders{{"orders_stored_total", "Orders written to MySQL."}};
metrics::Counter rejected_orders{{"orders_rejected_total", "Wins that MySQL could not honour."}};
metrics::Counter dropped_wins{
    {"untold_wins_dropped_total", "Wins that Redis lost before anybody heard of them."}};

std::vector<Claim> select_claims(Reader& mysql, const Sql& query) {
    std::vector<Claim> found;
    mysql.query(query, [&](Row row) {
        auto& claim = found.emplace_back();
        row.read(claim.sale, claim.buyer, claim.order);
    });
    return found;
}

/// One try at storing a batch, inside a transaction.
class IntakeAttempt {
public:
    IntakeAttempt(Transaction& transaction, std::span<const Claim> claims)
        : transaction_{transaction}, claims_{claims} {
        for (const auto& claim : claims) sales_.insert(claim.sale);
        lock_sales(transaction_, sales_);
        transaction_.query(statement(sql::intake_terms, sales_), [this](Row row) { read_terms(row); });
        if (has_erased_buyers_) rename_erased_buyers();
        if (!campaigns_with_terms_.empty()) read_campaigns();
    }

    Intake run(Redis& redis) {
        find_orders_that_ended_in_a_gap(redis);
        auto intake = insert_unseen();
        if (!intake) intake = insert_checked();
        lower_stock(intake->accepted);
        if (!intake->to_rebuild.empty())
            transaction_.write(
                Unjournalled::recomputed,
                statement(sql::request_rebuilds, RebuildCause::late_or_rejected, intake->to_rebuild));
        announce(intake->accepted);
        reject(intake->rejected);
        return std::move(*intake);
    }

private:
    /// What a sale's new orders get from its row.
    struct SaleTerms {
        std::optional<std::int64_t> price;
        std::optional<Instant> pay_by;
        std::int64_t sku_number = 0;
        /// Of orders from before this, MySQL may have lost that they ended.
        std::optional<Instant> gap_ended;
    };

    void read_terms(Row row) {
        SaleId sale{};
        Ledger::Room room;
        std::optional<std::chrono::seconds> pay_within;
        std::optional<std::string> campaign;
        SaleTerms terms;
        bool campaign_has_terms = false;
        bool has_erased_buyers = false;
        CampaignTerms of_campaign;
        row.read(sale, room.stock, room.generation, pay_within, campaign, terms.price, terms.sku_number,
                 terms.gap_ended, now_, campaign_has_terms, of_campaign.capacity, of_campaign.max_units,
                 has_erased_buyers);
        has_erased_buyers_ = has_erased_buyers_ || has_erased_buyers;
        if (campaign) room.campaign = hashed_id(*campaign);
        if (campaign && campaign_has_terms) {
            campaigns_with_terms_.insert(*campaign);
            ledger_.campaigns[room.campaign].terms = of_campaign;
        }
        if (pay_within) terms.pay_by = now_ + *pay_within;
        ledger_.sales[sale] = room;
        terms_[sale] = terms;
    }

    /// The queue may bring an order again after its buyer has been erased.
    void rename_erased_buyers() {
        const auto erased = erased_among(transaction_, claims_ | std::views::transform(&Claim::order));
        renamed_.assign(claims_.begin(), claims_.end());
        for (auto& claim : renamed_) erased.rename(claim);
        claims_ = renamed_;
    }

    /// No index can keep a capacity or a sum of units, so the campaign is locked and its figures are read.
    void read_campaigns() {
        transaction_.value(statement(sql::lock_campaigns, campaigns_with_terms_));
        std::map<SaleId, Ledger::Campaign*> campaign_of;
        transaction_.query(statement(sql::taken_by_sale, campaigns_with_terms_), [&](Row row) {
            SaleId sale{};
            std::string name;
            std::int64_t taken = 0;
            row.read(sale, name, taken);
            campaign_of[sale] = &ledger_.campaigns[hashed_id(name)];
            campaign_of[sale]->taken += taken;
        });
        std::vector<BuyerId> buyers;
        for (const auto& claim : claims_) {
            if (campaign_of.contains(claim.sale)) buyers.push_back(claim.buyer);
        }
        transaction_.query(statement(sql::portions_of_buyers, buyers, campaign_of | std::views::keys),
                           [&](Row row) {
                               Portion portion;
                               BuyerId buyer{};
                               row.read(portion.sale, buyer, portion.units);
                               campaign_of.at(portion.sale)->held[buyer].push_back(portion);
                           });
    }

    /// What the unique index allows a buyer one live order of: a campaign, or with 0 the sale.
    [[nodiscard]] std::int64_t campaign_in_index(SaleId sale) const {
        const auto campaign = ledger_.sales.at(sale).campaign;
        const auto with_terms = ledger_.campaigns.find(campaign);
        return with_terms != ledger_.campaigns.end() && with_terms->second.terms.max_units ? 0 : campaign;
    }

    /// The queue may bring such an order again, which would take a unit that has gone to another buyer.
    void find_orders_that_ended_in_a_gap(Redis& redis) {
        for (const auto& claim : claims_) {
            const auto terms = terms_.find(claim.sale);
            if (terms == terms_.end() || !terms->second.gap_ended ||
                time_of(claim.order) > *terms->second.gap_ended)
                continue;
            const KeyTag key_tag{claim.sale, ledger_.sales.at(claim.sale).campaign};
            if (holdings(redis, key_tag, {&claim.buyer, 1}).front().order != claim.order)
                ledger_.released.insert(claim.order);
        }
    }

    [[nodiscard]] std::optional<std::int64_t> value_of(const Claim& claim) const {
        const auto price = claim.price ? claim.price : terms_.at(claim.sale).price;
        return price ? std::optional{*price * claim.quantity} : std::nullopt;
    }

    [[nodiscard]] std::int64_t sku_number_of(const Claim& claim) const {
        const auto terms = terms_.find(claim.sale);
        return terms == terms_.end() ? 0 : std::min(claim.sku_number, terms->second.sku_number);
    }

    [[nodiscard]] std::chrono::sys_seconds this_second() const {
        return std::chrono::floor<std::chrono::seconds>(now_);
    }

    /// A free order is paid as soon as it is stored.
    void announce(std::span<const Claim> accepted) {
        std::vector<Claim> free;
        std::ranges::copy_if(accepted, std::back_inserter(free),
                             [this](const Claim& claim) { return value_of(claim) == 0; });
        append_events(transaction_, accepted, OrderState::unpaid, by_system);
        append_events(transaction_, free, OrderState::paid, by_system);
        TakingsChange takings;
        for (const auto& claim : free)
            takings.add(claim.sale, {this_second(), {.paid_units = claim.quantity}});
        takings.write(transaction_);
        std::map<SaleId, std::vector<Entry>> won;
        for (const auto& claim : accepted) {
            if (claim.ticket == Ticket{}) continue;
            won[claim.sale].push_back({.buyer = claim.buyer,
                                       .ticket = claim.ticket,
                                       .order = claim.order,
                                       .quantity = static_cast<std::int16_t>(claim.quantity),
                                       .state = EntryState::won,
                                       .subject = claim.subject});
        }
        for (const auto& [sale, entries] : won) append_line_events(transaction_, sale, entries);
    }

    /// Nearly every batch is new, and then the unique indexes are all the checking it needs.
    std::optional<Intake> insert_unseen() {
        const auto [lowest, highest] = std::ranges::minmax(claims_, {}, &Claim::order);
        if (transaction_.value(statement(sql::any_rejected_between, lowest.order, highest.order)))
            return std::nullopt;
        auto intake = plan_intake(claims_, ledger_);
        if (!intake.rejected.empty() || !intake.dropped.empty()) return std::nullopt;
        try {
            insert(intake.accepted);
        } catch (const MySqlError& error) {
            if (error.refuses_row()) return std::nullopt;
            throw;
        }
        return intake;
    }

    Intake insert_checked() {
        const auto ids = claims_ | std::views::transform(&Claim::order);
        ledger_.stored = select_claims(transaction_, statement(sql::stored_with_ids, ids));
        ledger_.rejected = select_claims(transaction_, statement(sql::rejected_with_ids, ids));
        std::set<std::int64_t> scopes;
        for (const auto& [sale, room] : ledger_.sales)
            scopes.insert(room.campaign != 0 ? room.campaign : number(sale));
        ledger_.live = select_claims(
            transaction_,
            statement(sql::live_of_buyers, claims_ | std::views::transform(&Claim::buyer), scopes));
        auto intake = plan_intake(claims_, ledger_);
        std::vector<SetAside> refused;
        insert_what_fits(intake.accepted, refused);
        set_aside(transaction_, refused);
        std::set<OrderId> aside;
        for (const auto& order : refused) aside.insert(order.claim.order);
        std::erase_if(intake.accepted, [&](const Claim& claim) { return aside.contains(claim.order); });
        return intake;
    }

    /// A statement that is refused leaves the transaction open, so the batch is halved until the cause is
    /// found.
    void insert_what_fits(std::span<const Claim> claims, std::vector<SetAside>& refused) {
        try {
            insert(claims);
        } catch (const MySqlError& error) {
            if (!error.refuses_row()) throw;
            if (claims.size() == 1) {
                refused.push_back({claims.front(), error.what()});
                return;
            }
            insert_what_fits(claims.first(claims.size() / 2), refused);
            insert_what_fits(claims.subspan(claims.size() / 2), refused);
        }
    }

    void insert(std::span<const Claim> claims) {
        if (claims.empty()) return;
        const auto unless = [](auto usual, const auto& value) {
            return value == usual ? std::nullopt : std::optional{value};
        };
        const auto if_free = [this](const auto& value) {
            return [this, value](const Claim& claim) {
                return value_of(claim) == 0 ? std::optional{value} : std::nullopt;
            };
        };
        Insertion orders{claims};
        orders.add_column("id", &Claim::order);
        orders.add_column("user_id", &Claim::buyer);
        orders.add_column("voucher_id", &Claim::sale);
        orders.add_column("pay_value", [&](const Claim& claim) { return value_of(claim); });
        orders.add_column("quantity", [&](const Claim& claim) { return unless(1, claim.quantity); });
        orders.add_column("sku_number", [&](const Claim& claim) { return unless(0, sku_number_of(claim)); });
        orders.add_column("subject",
                          [&](const Claim& claim) { return unless("", std::string_view{claim.subject}); });
        orders.add_column("ticket", [&](const Claim& claim) { return unless(Ticket{}, claim.ticket); });
        orders.add_column("buy_request", [&](const Claim& claim) {
            return unless("", std::string_view{claim.request.packed});
        });
        orders.add_column("campaign_id",
                          [&](const Claim& claim) { return unless(0, campaign_in_index(claim.sale)); });
        orders.add_column("pay_by", [&](const Claim& claim) {
            return value_of(claim) == 0 ? std::nullopt : terms_.at(claim.sale).pay_by;
        });
        orders.add_column("status", if_free(status_of(OrderState::paid).number));
        orders.add_column("pay_time", if_free(Instant{this_second()}));
        orders.add_column("paid_by", if_free(by_system));
        transaction_.write(Unjournalled::redis_has_it,
                           statement(sql::insert_orders, orders.columns(), orders.rows()));
    }

    /// One statement for all sales that sold the same number.
    void lower_stock(std::span<const Claim> accepted) {
        std::map<SaleId, std::int64_t> sold;
        for (const auto& claim : accepted) sold[claim.sale] += claim.quantity;
        std::map<std::int64_t, std::vector<SaleId>> alike;
        for (const auto& [sale, units] : sold) {
            assert(units <= ledger_.sales.at(sale).stock);
            alike[units].push_back(sale);
        }
        for (const auto& [units, sales] : alike) add_to_stock(transaction_, sales, -units);
    }

    void reject(std::span<const Rejection> rejections) {
        if (rejections.empty()) return;
        const auto row_of = [this](const Rejection& one) {
            return std::tuple{one.claim.order,         one.claim.buyer,
                              one.claim.sale,          one.reason,
                              one.claim.quantity,      std::string_view{one.claim.subject},
                              sku_number_of(one.claim)};
        };
        std::vector<Claim> claims;
        for (const auto& rejection : rejections) claims.push_back(rejection.claim);
        transaction_.write(
            {"seckill_rejected_order", statement("id IN (?)", claims | std::views::transform(&Claim::order))},
            statement(sql::insert_rejections, rejections | std::views::transform(row_of)));
        append_events(transaction_, claims, OrderState::rejected, by_system);
    }

    Transaction& transaction_;
    std::span<const Claim> claims_;
    std::vector<Claim> renamed_;
    std::set<SaleId> sales_;
    bool has_erased_buyers_ = false;
    std::set<std::string> campaigns_with_terms_;
    /// MySQL's clock.
    Instant now_;
    Ledger ledger_;
    std::map<SaleId, SaleTerms> terms_;
};

/// A gateway logs the wins of purchases. Those of entries mostly have no request, and are logged here.
void log_stored(std::span<const Claim> claims) {
    for (const auto& claim : claims) {
        const bool is_of_entry = claim.ticket != Ticket{};
        if (const auto level = is_of_entry ? log::Level::info : log::Level::debug; log::wants_orders(level))
            log::order(level, is_of_entry ? "entry_won" : "order_stored",
                       {{"order", claim.order}, {"sale", claim.sale}, {"units", claim.quantity}},
                       claim.request);
    }
}

}  // namespace

Intake store_claims(Stores& stores, std::span<const Claim> claims) {
    Intake intake;
    if (claims.empty()) return intake;
    stores.transact([&](Transaction& transaction) {
        intake = IntakeAttempt{transaction, claims}.run(stores.redis);
        return true;
    });
    log_stored(intake.accepted);
    stored_orders.add(std::ssize(intake.accepted));
    dropped_wins.add(std::ssize(intake.dropped));
    rejected_orders.add(std::ssize(intake.rejected));
    for (const auto& [claim, reason] : intake.rejected)
        log::error(
            "order_rejected",
            {{"order", claim.order}, {"sale", claim.sale}, {"buyer", claim.buyer}, {"reason", reason}});
    return intake;
}

std::vector<Holder> without_row(Reader& mysql, SaleId sale, std::span<const Holder> holders) {
    if (holders.empty()) return {};
    const auto ids = holders | std::views::transform(&Holder::order);
    auto stored = select_claims(mysql, statement(sql::stored_with_ids, ids));
    std::ranges::sort(stored, {}, &Claim::order);
    std::vector<Holder> missing;
    for (const auto& [buyer, order] : holders) {
        const Claim claim{.sale = sale, .buyer = buyer, .order = order};
        const auto row = std::ranges::lower_bound(stored, order, {}, &Claim::order);
        if (row == stored.end() || *row != claim) missing.push_back({buyer, order});
    }
    return missing;
}

}  // namespace seckill::orders
