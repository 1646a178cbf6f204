#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "cli/service.hpp"
#include "operations/rehearsal.hpp"
#include "operations/sales.hpp"

namespace seckill::cli {

Demo make_demo(const Settings& settings) {
    ReadyStores stores{settings};
    const auto now = std::chrono::floor<std::chrono::minutes>(domain::now());
    const domain::Voucher voucher{.shop = domain::ShopId{1},
                                  .title = "100元代金券 (demo)",
                                  .sub_title = "¥100 for ¥80",
                                  .pay_value = 8000,
                                  .actual_value = 10'000,
                                  .type = 1};
    const domain::Terms terms{
        .stock = 600, .window = {now, now + std::chrono::days{7}}, .pay_within = std::chrono::minutes{2}};
    const auto sale = granted(operations::create_voucher(stores, voucher, terms));
    const operations::TestLogins login{1, operations::TestLogins::Purpose::testing};
    login.create(stores);
    return {.voucher_id = number(sale), .buyer_token = login.token(0)};
}

}  // namespace seckill::cli
