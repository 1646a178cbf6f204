#include "store/mysql/erased_rows.hpp"

#include "store_sql.hpp"

namespace seckill {

Erased select_erased(Reader& mysql, const Sql& which) {
    Erased erased;
    mysql.query(statement(sql::select_erased, which), [&](Row row) {
        std::int64_t reference = 0;
        row.read(reference);
        auto& [sale, alias] = erased.items[reference];
        row.read(sale, alias);
    });
    return erased;
}

bool has_erased_buyers(Reader& mysql, SaleId sale) {
    return mysql.value(statement(sql::any_erased_in_sale, sale)).has_value();
}

}  // namespace seckill
