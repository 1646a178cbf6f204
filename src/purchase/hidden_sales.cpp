#include "purchase/hidden_sales.hpp"

#include "store/mysql/sale_buyers.hpp"

namespace seckill::purchase {

bool is_hidden_in_mysql(Reader& mysql, const Sale& sale) {
    return sale.terms.status != Terms::listed && !has_had_buyers(mysql, sale.id);
}

bool is_hidden_in_redis(const std::optional<LiveSale>& live) {
    if (!live || !live->known) return true;
    return live->terms.status != Terms::listed && live->holders == 0 && live->line_changes == 0;
}

}  // namespace seckill::purchase
