#include "sales/create.hpp"

#include <map>

#include <fmt/core.h>

#include "base/pages.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "sales/actions.hpp"
#include "sales/names.hpp"
#include "sales/upkeep.hpp"
#include "sales_sql.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

constexpr std::size_t sales_in_a_page = 200;

Names names_in(std::span<const NewVoucher> sales) {
    Names names;
    for (const auto& sale : sales) names.add(sale.terms);
    return names;
}

/// The campaigns that new sales are about to join.
class Joining {
public:
    explicit Joining(Reader& mysql) : mysql_{mysql} {}

    /// Counts the sale in, and returns its terms with those of its campaign.
    Terms join(Terms terms) {
        if (!terms.campaign) return terms;
        const auto [found, is_first] = campaigns_.try_emplace(*terms.campaign);
        auto& campaign = found->second;
        if (is_first) campaign.terms = find_campaign_terms(mysql_, *terms.campaign).value_or(CampaignTerms{});
        if (!campaign.terms.any()) return terms;
        if (is_first) campaign.sales = sales_of_campaign(mysql_, *terms.campaign).size();
        if (++campaign.sales > max_sales_under_terms)
            throw Invalid{"campaign",
                          fmt::format("has {} sales, which is the most under a capacity or maxUnits",
                                      max_sales_under_terms)};
        std::tie(terms.capacity, terms.max_units) =
            std::tie(campaign.terms.capacity, campaign.terms.max_units);
        return terms;
    }

private:
    struct Campaign {
        CampaignTerms terms;
        std::size_t sales = 0;
    };

    Reader& mysql_;
    std::map<std::string, Campaign> campaigns_;
};

/// Keys under a new id are left from another database, whose buyers are not ours. A removal that timed out
/// could still strike the running sale, so it is sent only if needed, and its failure gives the id up.
void remove_foreign_keys(Stores& stores, std::span<const Sale> sales) {
    std::vector<KeyTag> key_tags;
    for (const auto& sale : sales) {
        if (sale.terms.campaign) key_tags.push_back({sale.id});
        key_tags.push_back(sale.key_tag());
    }
    redis::Request request;
    for (const auto key_tag : key_tags) {
        const auto keys = stores.redis.keys().up_to(key_tag, Key::outbox);
        request.add("EXISTS", keys.front(), std::span{keys}.subspan(1));
    }
    std::vector<KeyTag> foreign;
    try_and_log("old_keys_not_seen", [&] {
        const auto found = stores.redis.execute(std::move(request));
        for (std::size_t at = 0; at < key_tags.size(); ++at) {
            if (found[at].integer() > 0) foreign.push_back(key_tags[at]);
        }
    });
    for (const auto key_tag : foreign) remove_from_redis(stores.redis, key_tag);
}

}  // namespace

void prepare_draw(Stores& stores, Transaction& transaction, SaleId id) {
    transaction.write({"seckill_draw", statement("voucher_id = ?", id)},
                      statement(sql::insert_draw, id, stores.environment.random_hex(32)));
}

void lock_names_of_new_sales(Transaction& transaction, std::span<const NewVoucher> sales) {
    for (const auto page : pages_of(sales, sales_in_a_page)) lock_names(transaction, names_in(page));
}

void check_new_sales(Stores& stores, std::span<const NewVoucher> sales) {
    Joining joining{stores.mysql};
    for (const auto page : pages_of(sales, sales_in_a_page)) {
        stores.check_wanted();
        const Spellings spellings{stores.mysql, names_in(page)};
        for (const auto& sale : page) {
            try {
                check_window(sale.terms);
                check_rules(joining.join(sale.terms));
                hmdp::refuse_rules(stores, sale.terms);
                if (sale.terms.draw_time && *sale.terms.draw_time <= stores.environment.now())
                    throw Invalid{"drawTime", "must be in the future"};
                spellings.refuse_respelt(sale.terms);
            } catch (const Invalid& invalid) {
                throw InvalidSale{invalid, static_cast<std::size_t>(&sale - sales.data())};
            }
        }
    }
}

std::vector<SaleId> insert_new_sales(Stores& stores, Transaction& transaction,
                                     std::span<const NewVoucher> sales, std::string_view actor) {
    std::vector<Sale> rows;
    for (const auto& [terms, stock, use] : sales) {
        auto& sale = rows.emplace_back(Sale{.terms = terms, .total = stock.value()});
        sale.use = use;
        sale.terms.type = 1;  // hmdp's page shows the flash-sale button only for this type.
        sale.terms.wait_list = terms.wait_list || terms.draw_time;
    }
    insert_sales(transaction, rows);

    std::vector<SaleId> ids;
    std::vector<ChangesOfSale> creations;
    for (const auto& sale : rows) {
        ids.push_back(sale.id);
        if (sale.terms.draw_time) prepare_draw(stores, transaction, sale.id);
        auto changes = changes_between(nullptr, &sale.terms, transaction.options().zone);
        changes["total"] = {{"to", sale.total}};
        creations.emplace_back(sale.id, std::move(changes));
    }
    record_actions(transaction, "create", actor, creations);
    remove_foreign_keys(stores, rows);
    return ids;
}

void open_new_sales(Stores& stores, std::span<const SaleId> ids) {
    try_and_log("sale_not_loaded", [&] {
        for (const auto page : pages_of(ids, sales_in_a_page)) load_new_sales(stores, page);
    });
}

Answer<SaleId> create_voucher(Stores& stores, const NewVoucher& voucher, std::string_view actor,
                              const std::optional<RequestKey>& key) {
    const auto created = once(stores, key, [&](Transaction& transaction) -> Answer<std::int64_t> {
        if (!voucher.stock) return number(insert_voucher(transaction, voucher.terms));
        const std::span sale{&voucher, 1};
        lock_names_of_new_sales(transaction, sale);
        check_new_sales(stores, sale);
        return number(insert_new_sales(stores, transaction, sale, actor).front());
    });
    if (!created) return tl::unexpected{created.error()};
    const SaleId id{*created};
    if (voucher.stock) open_new_sales(stores, {&id, 1});
    return id;
}

}  // namespace seckill::sales
