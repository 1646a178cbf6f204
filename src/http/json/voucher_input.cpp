#include "http/json/voucher_input.hpp"

namespace seckill::http {
namespace {

constexpr std::size_t longest_title = 255;
constexpr std::size_t longest_rules = 1024;
constexpr std::chrono::seconds longest_pay_within = std::chrono::days{30};

}  // namespace

domain::Voucher read_voucher(const Fields& fields, bool for_sale) {
    const auto type = fields.integer("type", 0, 1).value_or(0);
    return {.shop = fields.id<domain::ShopId>("shopId"),
            .title = fields.filled_text("title", longest_title),
            .sub_title = fields.text("subTitle", longest_title),
            .rules = fields.text("rules", longest_rules),
            .pay_value = required(fields.integer("payValue", 0), "payValue"),
            .actual_value = required(fields.integer("actualValue", 0), "actualValue"),
            .type = for_sale ? 1 : type,  // hmdp's page shows the flash-sale button only for type 1.
            .status = fields.integer("status", 1, 3).value_or(domain::Voucher::listed)};
}

domain::Terms read_terms(const Fields& fields, const domain::Zone& zone) {
    domain::Terms terms{.stock = required(fields.integer("stock", 0, domain::max_total), "stock"),
                        .window = {.begin = required(fields.time("beginTime", zone), "beginTime"),
                                   .end = required(fields.time("endTime", zone), "endTime")}};
    check(terms.window);
    if (const auto seconds = fields.integer("payWithin", 1, longest_pay_within.count()))
        terms.pay_within = std::chrono::seconds{*seconds};
    return terms;
}

domain::SaleEdit read_edit(const Fields& fields, const domain::Zone& zone) {
    fields.allow_only({"title", "subTitle", "rules", "beginTime", "endTime"});
    domain::SaleEdit edit;
    if (fields.mentions("title")) edit.title = fields.filled_text("title", longest_title);
    if (fields.mentions("subTitle")) edit.sub_title.emplace(fields.text("subTitle", longest_title));
    if (fields.mentions("rules")) edit.rules.emplace(fields.text("rules", longest_rules));
    if (fields.mentions("beginTime")) edit.begin = required(fields.time("beginTime", zone), "beginTime");
    if (fields.mentions("endTime")) edit.end = required(fields.time("endTime", zone), "endTime");
    return edit;
}

}  // namespace seckill::http
