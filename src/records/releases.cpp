#include "records/releases.hpp"

#include "domain/text.hpp"
#include "records_sql.hpp"

namespace seckill::records {

Release owe_release(Connection& mysql, domain::SaleId sale, std::vector<domain::Holder> orders) {
    mysql.execute(statement(sql::insert_release, sale, orders.size(), domain::pack(orders)));
    return {.id = mysql.insert_id(), .sale = sale, .orders = std::move(orders)};
}

void settle_releases(Connection& mysql, std::span<const std::int64_t> ids) {
    if (!ids.empty()) mysql.execute(statement(sql::delete_releases, ids));
}

void for_owed_releases(Connection& mysql, std::optional<domain::SaleId> sale,
                       const std::function<void(std::span<const Release>)>& visit) {
    for (std::int64_t after = 0;;) {
        std::vector<Release> page;
        mysql.query(statement(sql::releases_after, after, sale), [&](Row row) {
            auto& release = page.emplace_back();
            std::string packed;
            row.read(release.id, release.sale, packed);
            release.orders = domain::unpack_holders(packed);
        });
        if (page.empty()) return;
        visit(page);
        after = page.back().id;
    }
}

std::map<domain::SaleId, std::int64_t> owed_units(Connection& mysql) {
    std::map<domain::SaleId, std::int64_t> owed;
    mysql.query(statement(sql::count_owed), [&](Row row) {
        domain::SaleId sale{};
        row.read(sale);
        row.read(owed[sale]);
    });
    return owed;
}

}  // namespace seckill::records
