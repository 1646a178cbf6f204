#include "store/mysql/sale_buyers.hpp"

#include "store_sql.hpp"

namespace seckill {

bool has_had_buyers(Reader& mysql, SaleId id) {
    return mysql.value(statement(sql::has_had_buyers, id)) != 0;
}

}  // namespace seckill
