#include "operations/rehearsal.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <fmt/core.h>

#include "domain/crypto.hpp"
#include "operations/sales.hpp"
#include "records/sales.hpp"
#include "stock/sales.hpp"
#include "stock/sessions.hpp"

namespace seckill::operations {
namespace {

constexpr std::string_view drill_token_prefix = "drill-";

std::int64_t random_first_buyer(std::int64_t count) {
    if (count < 1 || count > TestLogins::max_count) {
        throw domain::Invalid{"count", fmt::format("must be from 1 to {}", TestLogins::max_count)};
    }
    std::random_device device;
    return std::uniform_int_distribution{domain::first_test_buyer, domain::last_test_buyer - count}(device);
}

}  // namespace

TestLogins::TestLogins(std::int64_t count, Purpose purpose)
    : count_{count},
      first_buyer_{random_first_buyer(count)},
      prefix_{fmt::format("{}{}-", purpose == Purpose::drill ? drill_token_prefix : "test-",
                          domain::random_hex(12))} {}

void TestLogins::create(Stores& stores, const std::function<void(std::int64_t)>& progress) const {
    for (std::int64_t done = 0; done < count_;) {
        std::vector<stock::Session> sessions;
        for (const auto end = std::min(count_, done + 5000); done < end; ++done) {
            sessions.push_back({.token = token(done), .buyer = buyer(done), .nick_name = "test"});
        }
        stock::create_sessions(stores.redis, sessions, std::chrono::hours{1});
        if (progress) progress(done);
    }
}

void TestLogins::remove(Stores& stores) const {
    stock::remove_sessions(stores.redis, prefix_);
}

domain::SaleId create_drill_sale(Stores& stores, std::int64_t stock,
                                 std::optional<std::chrono::seconds> pay_within) {
    const auto now = std::chrono::floor<std::chrono::seconds>(domain::now());
    const domain::Voucher voucher{.title = "Drill",
                                  .pay_value = 100,
                                  .actual_value = 100,
                                  .type = 1,
                                  .status = domain::Voucher::delisted};
    const domain::Terms terms{.stock = stock,
                              .window = {now - std::chrono::minutes{5}, now + std::chrono::days{1}},
                              .pay_within = pay_within,
                              .drill = true};
    return create_voucher(stores, voucher, terms).value();
}

DrillRemains clean_drills(Stores& stores) {
    DrillRemains remains;
    for (const auto sale : records::drill_sales(stores.mysql)) {
        records::delete_sale(stores.mysql, sale);
        stock::remove(stores.redis, sale);
        ++remains.sales;
    }
    remains.logins = stock::remove_sessions(stores.redis, drill_token_prefix);
    return remains;
}

}  // namespace seckill::operations
