#include "purchase/backing.hpp"

#include <map>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>

#include "purchase_sql.hpp"

namespace seckill::purchase {

std::vector<Progress> look_for(Records& mysql, std::span<const Backing> backings) {
    struct Stored {
        std::int64_t generation = 0;
        std::int64_t line_changes = 0;
    };
    std::map<SaleId, Stored> sales;
    std::vector<OrderId> orders;
    for (const auto& backing : backings) {
        sales.try_emplace(backing.sale);
        if (backing.order) orders.push_back(*backing.order);
    }

    // The sales come first, because a rebuild stores the wins that it finds before it takes the next
    // generation.
    boost::unordered_flat_map<OrderId, BuyerId> buyers;
    mysql.read([&] {
        mysql.query(statement(sql::progress_of_sales, sales | std::views::keys), [&](Row row) {
            SaleId sale{};
            row.read(sale);
            row.read(sales[sale].generation, sales[sale].line_changes);
        });
        if (orders.empty()) return;
        mysql.query(statement(sql::buyers_of_orders, orders), [&](Row row) {
            OrderId order{};
            row.read(order);
            row.read(buyers[order]);
        });
    });

    std::vector<Progress> found;
    found.reserve(backings.size());
    for (const auto& [sale, generation, buyer, order, line_change] : backings) {
        const auto& stored = sales.at(sale);
        const auto row = order ? buyers.find(*order) : buyers.end();
        const bool has_order = !order || (row != buyers.end() && row->second == buyer);
        const bool has_entry =
            line_change == 0 || (stored.generation == generation && stored.line_changes >= line_change);
        found.push_back(has_order && has_entry           ? Progress::stored
                        : stored.generation > generation ? Progress::overtaken
                                                         : Progress::on_its_way);
    }
    return found;
}

}  // namespace seckill::purchase
