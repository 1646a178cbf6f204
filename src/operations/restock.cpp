#include "operations/restock.hpp"

#include <stdexcept>

#include "operations/sales.hpp"
#include "operations/upkeep.hpp"
#include "records/sales.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {
namespace {

void set_total(Stores& stores, domain::Sale& sale, std::int64_t total) {
    records::add_to_stock(stores.mysql, sale.id, total - sale.total);
    sale.stock += total - sale.total;
    sale.total = total;
}

void require_restock_finished(Stores& stores, domain::Sale& sale) {
    if (sale.target_total && !finish_restock(stores, sale))
        throw std::runtime_error{"the sale is being rebuilt"};
}

/// Returns the restock's version.
domain::Answer<std::int64_t> record_restock(Stores& stores, domain::SaleId id, std::int64_t delta,
                                            std::string_view actor) {
    auto sale = lock_unretired_sale(stores, id);
    if (!sale) return tl::unexpected{sale.error()};
    // Refusing now, with nothing recorded, is better than a failure that the keeper turns into a restock
    // later.
    if (!stock::inspect(stores.redis, id).loaded()) throw std::runtime_error{"the sale is being rebuilt"};
    require_restock_finished(stores, *sale);
    if (sale->total + delta > domain::max_total) return deny(domain::Denial::above_limit);
    if (sale->total + delta < 0) return deny(domain::Denial::below_sold);

    ++sale->version;
    sale->target_total = sale->total + delta;
    // Redis never offers more than MySQL can store: new units go to MySQL first, withdrawn ones leave it
    // last.
    if (delta > 0) set_total(stores, *sale, *sale->target_total);
    records::update_sale(stores.mysql, *sale);
    records::insert_restock(stores.mysql, *sale, delta, actor);
    return sale->version;
}

}  // namespace

domain::Answer<std::int64_t> restock(Stores& stores, domain::SaleId id, std::int64_t delta,
                                     std::string_view actor, const std::optional<records::RequestKey>& key) {
    if (delta == 0 || delta < -domain::max_total || delta > domain::max_total) {
        throw domain::Invalid{"delta", "must be from -2147483647 to 2147483647, and not 0"};
    }
    tend(stores, id);
    const auto version =
        records::once(stores.mysql, key, [&] { return record_restock(stores, id, delta, actor); });
    if (!version) return version;

    stores.mysql.transact([&] {
        auto sale = records::lock_sale(stores.mysql, id);
        if (sale && sale->version == *version) require_restock_finished(stores, *sale);
        return true;
    });
    const auto outcome = records::find_restock(stores.mysql, id, *version);
    if (outcome.applied != true) return deny(domain::Denial::below_sold);
    return outcome.total;
}

bool finish_restock(Stores& stores, domain::Sale& sale) {
    // After Redis lost data, it may know of fewer sold units than MySQL has rows.
    const bool possible = *sale.target_total >= sale.total - sale.stock;
    const auto total = stock::restock(stores.redis, sale, possible ? *sale.target_total : sale.total);
    if (!total) return false;
    if (possible && total == sale.target_total) set_total(stores, sale, *total);
    records::settle_restock(stores.mysql, sale, sale.total == *sale.target_total);
    sale.target_total.reset();
    records::update_sale(stores.mysql, sale);
    return true;
}

}  // namespace seckill::operations
