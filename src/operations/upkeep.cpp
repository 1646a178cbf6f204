#include "operations/upkeep.hpp"

#include "metrics/log.hpp"
#include "operations/restock.hpp"
#include "records/events.hpp"
#include "records/releases.hpp"
#include "records/requests.hpp"
#include "records/sales.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {
namespace {

/// Redis goes first: if the commit is lost, the next sweep finds a sale without keys that is due to retire.
void retire(Stores& stores, domain::Sale sale) {
    records::for_owed_releases(stores.mysql, sale.id, [&](std::span<const records::Release> page) {
        for (const auto& release : page) records::settle_releases(stores.mysql, {&release.id, 1});
    });
    stock::remove(stores.redis, sale.id);
    sale.retired = true;
    records::update_sale(stores.mysql, sale);
    log::info("sale_retired", {{"sale", sale.id}});
}

}  // namespace

std::optional<std::string_view> tend(Stores& stores, domain::SaleId id) {
    std::optional<std::string_view> rebuild;
    stores.mysql.transact([&] {
        auto sale = records::lock_sale(stores.mysql, id);
        if (!sale) return false;
        const auto diagnosis = diagnose(*sale, stock::inspect(stores.redis, id), stores.policy);
        switch (diagnosis.remedy) {
            case domain::Remedy::none:
                break;
            case domain::Remedy::load:
                if (!stock::load(stores.redis, *sale, stores.policy.shared))
                    rebuild = "it has orders and no keys";
                sale->generation = 1;
                records::update_sale(stores.mysql, *sale);
                break;
            case domain::Remedy::rebuild:
                rebuild = diagnosis.reason;
                break;
            case domain::Remedy::finish_restock:
                finish_restock(stores, *sale);
                break;
            case domain::Remedy::configure:
                stock::configure(stores.redis, *sale);
                break;
            case domain::Remedy::retire:
                retire(stores, *sale);
                break;
        }
        return true;
    });
    return rebuild;
}

void prune(Stores& stores) {
    const auto age = std::chrono::ceil<std::chrono::seconds>(stores.policy.retain);
    records::prune_events(stores.mysql, age);
    records::prune_requests(stores.mysql, age);
}

}  // namespace seckill::operations
