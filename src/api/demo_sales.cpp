#include "api/demo_sales.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/invalid.hpp"
#include "sales/create.hpp"
#include "sales/edit.hpp"

namespace seckill::api {
namespace {

constexpr std::array demo_kind_names{"race", "wait_list", "draw", "sizes"};
constexpr std::array demo_titles{"Race 抢购", "Wait list 排队候补", "Draw 抽签", "T-shirt T恤"};

SaleId create_with(Stores& stores, const Terms& terms, std::int64_t stock) {
    return sales::create_voucher(stores, {.terms = terms, .stock = stock, .use = Use::demo}, "demo").value();
}

SaleId create_sizes(Stores& stores, Terms terms, std::int64_t stock) {
    terms.sub_title = "One size a buyer 每人限一个尺码";
    terms.campaign = "demo-" + random_hex(8);
    terms.max_quantity = 4;
    const auto create_size = [&](std::string_view size) {
        auto sized = terms;
        sized.title = fmt::format("{} {}", terms.title, size);
        return create_with(stores, sized, stock);
    };
    const auto first = create_size("S");
    create_size("M");
    create_size("L");
    return first;
}

}  // namespace

DemoKind parse_demo_kind(std::string_view name) {
    const auto* const found = std::ranges::find(demo_kind_names, name);
    if (found == demo_kind_names.end())
        throw Invalid{"kind", fmt::format("must be one of {}", fmt::join(demo_kind_names, ", "))};
    return static_cast<DemoKind>(found - demo_kind_names.begin());
}

SaleId create_demo_sale(Stores& stores, const DemoSale& sale) {
    const auto now = std::chrono::floor<std::chrono::seconds>(current_time());
    Terms terms{.shop = 1,
                .title = demo_titles.at(static_cast<std::size_t>(sale.kind)),
                .sub_title = "A voucher 代金券",
                .pay_value = 8000,
                .actual_value = 10'000,
                .begin = std::chrono::floor<std::chrono::minutes>(now),
                .end = std::chrono::floor<std::chrono::minutes>(now) + std::chrono::days{7},
                .pay_within = sale.pay_within,
                .wait_list = sale.kind == DemoKind::wait_list || sale.kind == DemoKind::draw};
    if (sale.kind == DemoKind::sizes) return create_sizes(stores, terms, sale.stock);
    if (sale.kind == DemoKind::draw) terms.draw_time = now + sale.draws_in;
    return create_with(stores, terms, sale.stock);
}

}  // namespace seckill::api
