#include "records/vouchers.hpp"

#include <algorithm>

#include "records_sql.hpp"

namespace seckill::records {
namespace {

std::vector<domain::Voucher> select_vouchers(Connection& mysql, const Sql& which) {
    std::vector<domain::Voucher> vouchers;
    mysql.query(statement(sql::select_vouchers, which), [&](Row row) {
        auto& [id, shop, title, sub_title, rules, pay_value, actual_value, type, status] =
            vouchers.emplace_back();
        row.read(id, shop, title, sub_title, rules, pay_value, actual_value, type, status);
    });
    return vouchers;
}

}  // namespace

domain::SaleId insert_voucher(Connection& mysql, const domain::Voucher& voucher) {
    mysql.execute(statement(sql::insert_voucher, voucher.shop, voucher.title, voucher.sub_title,
                            voucher.rules, voucher.pay_value, voucher.actual_value, voucher.type,
                            voucher.status));
    return domain::SaleId{mysql.insert_id()};
}

void update_texts(Connection& mysql, domain::SaleId id, const domain::SaleEdit& edit) {
    mysql.execute(statement(sql::update_texts, edit.title.has_value(), edit.title, edit.sub_title.has_value(),
                            edit.sub_title, edit.rules.has_value(), edit.rules, id));
}

std::vector<domain::Voucher> find_vouchers(Connection& mysql, std::span<const domain::SaleId> ids) {
    return select_vouchers(mysql, statement(sql::vouchers_with_ids, ids));
}

std::vector<domain::Voucher> vouchers_of_shop(Connection& mysql, domain::ShopId shop) {
    auto vouchers = select_vouchers(mysql, statement(sql::vouchers_of_shop, shop));
    std::ranges::reverse(vouchers);
    return vouchers;
}

}  // namespace seckill::records
