#include "keeper/campaign_terms.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "hmdp/beside.hpp"
#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "keeper/rebuild.hpp"
#include "line/record.hpp"
#include "orders/census.hpp"
#include "orders/set_aside.hpp"
#include "sales/actions.hpp"
#include "sales/names.hpp"
#include "sales/upkeep.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

/// One try at the change, inside a transaction.
class TermsChange {
public:
    TermsChange(Stores& stores, Transaction& transaction, const std::string& campaign,
                const CampaignEdit& edit)
        : stores_{stores}, transaction_{transaction}, campaign_{campaign} {
        sales::lock_names(transaction, sales::Names{{.campaign = campaign}});  // No sale joins meanwhile.
        sales_ = lock_sales_of_campaign(transaction, campaign);
        before_ = find_campaign_terms(transaction, campaign).value_or(CampaignTerms{});
        after_ = edit.applied_to(before_);
        for (const auto& sale : sales_) {
            if (!sale.retired) unretired_.push_back(sale.id);
        }
    }

    [[nodiscard]] const std::vector<SaleId>& unretired_sales() const { return unretired_; }
    [[nodiscard]] bool needs_closed_sales() const {
        return !unretired_.empty() && !only_loosens(before_, after_);
    }

    /// Calls `now_and_then` during the long parts.
    Answer<void> check(const std::function<void()>& now_and_then) {
        const Terms named{.campaign = campaign_};
        sales::Spellings{transaction_, sales::Names{named}}.refuse_respelt(named);
        if (only_loosens(before_, after_)) return {};
        refuse_what_cannot_be();
        if (transaction_.on_hold()) throw OnHold{};

        std::int64_t sold = 0;
        auto set_aside = orders::set_aside_units(transaction_);
        for (const auto& sale : sales_) sold += sale.total_in_redis() - sale.stock + set_aside[sale.id];
        if (sold > after_.capacity.value_or(sold)) return deny(Denial::campaign_below_sold);
        if (only_loosens({.max_units = before_.max_units}, {.max_units = after_.max_units})) return {};
        if (!orders_fit(now_and_then)) return deny(Denial::campaign_below_sold);
        if (!entries_fit(now_and_then)) return deny(Denial::campaign_entries_wait);
        return {};
    }

    void write(std::string_view actor) {
        write_campaign_terms(transaction_, campaign_, after_);
        if (after_ == before_) return;
        boost::json::object changes;
        for (const auto& [field, from, to] : {std::tuple{"capacity", before_.capacity, after_.capacity},
                                              std::tuple{"maxUnits", before_.max_units, after_.max_units}}) {
            if (from != to && from) changes[field].emplace_object()["from"] = *from;
            if (from != to && to)
                changes.emplace(field, boost::json::object{}).first->value().as_object()["to"] = *to;
        }
        for (auto& sale : sales_) {
            if (sale.retired) continue;
            ++sale.edit_number;
            update_sale(transaction_, sale);
            sales::record_action(transaction_, sale.id, "edit", actor, changes);
        }
    }

private:
    void refuse_what_cannot_be() const {
        const std::string_view field = after_.capacity ? "capacity" : "maxUnits";
        if (after_.any()) hmdp::refuse_rule(stores_, field);
        if (after_.any() && sales_.size() > max_sales_under_terms)
            throw Invalid{field, fmt::format("is for campaigns of at most {} sales", max_sales_under_terms)};
        for (const auto& sale : sales_) {
            if (after_.capacity && sale.terms.draw_time && !sale.retired)
                throw Invalid{field,
                              fmt::format("cannot be set beside sale {}, because a draw must know how many "
                                          "units it has",
                                          sale.id)};
        }
    }

    bool fits(BuyerId buyer, Portion portion) {
        auto& held = portions_[buyer];
        const bool may_have_it = may_have_too(after_, held, portion);
        held.push_back(portion);
        return may_have_it;
    }

    bool orders_fit(const std::function<void()>& now_and_then) {
        bool all_fit = true;
        for (const auto& sale : sales_) {
            orders::for_orders_of_sale(transaction_, sale.id, [&](std::span<const orders::Brief> page) {
                now_and_then();
                for (const auto& order : page)
                    all_fit =
                        all_fit && (!is_live(order.state) || fits(order.buyer, {sale.id, order.kept_units}));
            });
            for (const auto& claim : orders::all_set_aside(transaction_, sale.id))
                all_fit = all_fit && fits(claim.buyer, {sale.id, claim.quantity});
        }
        return all_fit;
    }

    bool entries_fit(const std::function<void()>& now_and_then) {
        return std::ranges::all_of(unretired_, [&](SaleId sale) {
            now_and_then();
            // While the sale is open, an entry may have left without MySQL knowing yet.
            const auto& row = *std::ranges::find(sales_, sale, &Sale::id);
            if (const auto live = inspect(stores_.redis, row.key_tag());
                !live.closed && live.line_changes > row.line_changes)
                return true;
            line::Record record{stores_, sale};
            return std::ranges::all_of(record.entries(), [&](const Entry& entry) {
                return entry.state != EntryState::waiting || fits(entry.buyer, {sale, entry.quantity});
            });
        });
    }

    Stores& stores_;
    Transaction& transaction_;
    const std::string& campaign_;
    std::vector<Sale> sales_;
    std::vector<SaleId> unretired_;
    CampaignTerms before_;
    CampaignTerms after_;
    std::map<BuyerId, std::vector<Portion>> portions_;
};

/// Nothing if another rebuild took over first.
std::optional<Answer<void>> change_while_closed(Stores& stores, SaleId any_sale, const std::string& campaign,
                                                const CampaignEdit& edit, std::string_view actor) {
    std::optional<Answer<void>> answer;
    const auto change_terms = [&](std::span<Refill> scope) {
        const auto prove_closed = [&] {
            for (auto& sale : scope) sale.closed.touch();
        };
        answer = stores.decide([&](Transaction& transaction) {
            TermsChange change{stores, transaction, campaign, edit};
            const auto is_closed = [&](SaleId id) {
                return std::ranges::any_of(scope, [&](const Refill& sale) { return sale.closed.id() == id; });
            };
            if (!std::ranges::all_of(change.unretired_sales(), is_closed))
                throw Overtaken{"a sale has joined the campaign"};
            // A rebuild that takes over from here on waits for these locks, and so finds the new terms.
            prove_closed();
            return change.check(prove_closed).map([&] { change.write(actor); });
        });
    };
    const RebuildOrder order{
        .sale = any_sale, .reason = "its campaign gets new terms", .while_closed = change_terms};
    rebuild(stores, {&order, 1});
    return answer;
}

}  // namespace

Answer<void> set_campaign_terms(Stores& stores, const std::string& campaign, const CampaignEdit& edit,
                                std::string_view actor) {
    constexpr int most_tries = 3;
    for (int tries = 0; tries < most_tries; ++tries) {
        std::vector<SaleId> sales;
        bool needs_closed_sales = false;
        // Asking first spares the buyers a closed sale if the answer is no.
        auto answer = stores.decide([&](Transaction& transaction) {
            TermsChange change{stores, transaction, campaign, edit};
            sales = change.unretired_sales();
            needs_closed_sales = change.needs_closed_sales();
            return change.check([] {}).map([&] {
                if (!needs_closed_sales) change.write(actor);
            });
        });
        if (answer && !needs_closed_sales) sales::configure_sales(stores, sales);
        if (!answer || !needs_closed_sales) return answer;
        if (auto changed = change_while_closed(stores, sales.front(), campaign, edit, actor)) return *changed;
    }
    throw Overtaken{"rebuilds of the campaign keep taking over; try again"};
}

}  // namespace seckill::keeper
