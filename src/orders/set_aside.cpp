#include "orders/set_aside.hpp"

#include <boost/json/parse.hpp>

#include "base/log.hpp"
#include "orders/intake.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

void set_aside(Transaction& transaction, std::span<const SetAside> refused) {
    for (const auto& [claim, cause, since] : refused) {
        const auto text = printable(cause, 900);
        const bool is_new =
            transaction.write(Unjournalled::redis_has_it,
                              statement(sql::set_aside, claim.order, claim.sale, claim.quantity,
                                        to_messages({&claim, 1}).front(), text)) == 1;
        if (is_new)
            log::warn(
                "order_set_aside",
                {{"order", claim.order}, {"sale", claim.sale}, {"buyer", claim.buyer}, {"cause", cause}});
    }
}

std::vector<SetAside> find_set_aside(Reader& mysql, std::optional<SaleId> sale, OrderId after,
                                     std::size_t limit) {
    std::vector<SetAside> found;
    mysql.query(statement(sql::select_set_aside, statement(sql::still_aside), sale, after, limit),
                [&](Row row) {
                    auto& order = found.emplace_back();
                    std::string message;
                    row.read(message, order.cause, order.since);
                    order.claim = read_message(boost::json::parse(message)).claims.at(0);
                });
    return found;
}

std::vector<Claim> all_set_aside(Reader& mysql, SaleId sale) {
    std::vector<Claim> claims;
    for (auto page = find_set_aside(mysql, sale, {}, 1000); !page.empty();
         page = find_set_aside(mysql, sale, claims.back().order, 1000)) {
        for (const auto& order : page) claims.push_back(order.claim);
    }
    return claims;
}

std::int64_t count_set_aside(Reader& mysql) {
    return mysql.value(statement(sql::count_set_aside, statement(sql::still_aside))).value();
}

std::map<SaleId, std::int64_t> set_aside_units(Reader& mysql) {
    std::map<SaleId, std::int64_t> units;
    mysql.query(statement(sql::sum_set_aside, statement(sql::still_aside)), [&](Row row) {
        SaleId sale{};
        row.read(sale);
        row.read(units[sale]);
    });
    return units;
}

OrderId retry_set_aside(Stores& stores, OrderId after) {
    constexpr std::size_t page_size = 1000;
    std::vector<Claim> claims;
    for (auto& order : find_set_aside(stores.mysql, {}, after, page_size)) {
        order.claim.generation = 0;  // A rebuild kept its unit, so it is not late.
        claims.push_back(order.claim);
    }
    store_claims(stores, claims);
    stores.transact([&](Transaction& transaction) {
        return transaction.write(Unjournalled::redis_has_it,
                                 statement(sql::forget_set_aside, statement(sql::still_aside))) > 0;
    });
    return claims.size() < page_size ? OrderId{} : claims.back().order;
}

}  // namespace seckill::orders
