#include "orders/owed.hpp"

#include "base/text.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

Release owe_release(Transaction& transaction, Release release, std::int64_t units) {
    transaction.write(
        Unjournalled::recomputed,
        statement(sql::insert_release, release.key_tag.sale, release.key_tag.campaign, release.forfeits,
                  release.kept, release.restocks, release.kept_before, units, pack(release.orders)));
    release.id = transaction.insert_id();
    return release;
}

void forget_releases(Transaction& transaction, std::span<const std::int64_t> ids) {
    if (!ids.empty()) transaction.write(Unjournalled::recomputed, statement(sql::delete_releases, ids));
}

void for_owed_releases(Reader& mysql, std::optional<SaleId> sale,
                       const std::function<void(std::span<const Release>)>& visit) {
    for (std::int64_t after = 0;;) {
        std::vector<Release> page;
        mysql.query(statement(sql::releases_after, after, sale), [&](Row row) {
            auto& release = page.emplace_back();
            std::string packed;
            row.read(release.id, release.key_tag.sale, release.key_tag.campaign, release.forfeits,
                     release.kept, release.restocks, release.kept_before, packed);
            release.orders = unpack_holders(packed);
        });
        if (page.empty()) return;
        visit(page);
        after = page.back().id;
    }
}

std::map<SaleId, std::int64_t> owed_units(Reader& mysql) {
    std::map<SaleId, std::int64_t> owed;
    mysql.query(statement(sql::count_owed), [&](Row row) {
        SaleId sale{};
        row.read(sale);
        row.read(owed[sale]);
    });
    return owed;
}

}  // namespace seckill::orders
