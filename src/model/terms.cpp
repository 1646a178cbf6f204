#include "model/terms.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/invalid.hpp"

namespace seckill {

std::span<const Field> sale_fields() {
    using enum Table;
    constexpr std::chrono::seconds month = std::chrono::days{30};
    // clang-format off
    static constexpr auto fields = std::to_array<Field>({
        {.member = &Terms::shop, .name = "shopId", .table = voucher, .column = "shop_id",
         .flag = "--shop", .help = "The shop that lists it (default: 1)"},
        {.member = &Terms::title, .name = "title", .table = voucher, .column = "title",
         .most = 255, .required = true, .editable = true, .flag = "--title", .help = "The title"},
        {.member = &Terms::sub_title, .name = "subTitle", .table = voucher, .column = "sub_title",
         .most = 255, .editable = true, .flag = "--sub-title", .help = "The line below it"},
        {.member = &Terms::rules, .name = "rules", .table = voucher, .column = "rules",
         .most = 1024, .editable = true, .flag = "--rules", .help = "The terms of use"},
        {.member = &Terms::pay_value, .name = "payValue", .table = voucher, .column = "pay_value",
         .in_redis = "price", .required = true, .editable = true,
         .flag = "--pay-value", .help = "The price in the currency's minor unit, such as cents; 0 makes it free"},
        {.member = &Terms::actual_value, .name = "actualValue", .table = voucher, .column = "actual_value",
         .required = true, .editable = true,
         .flag = "--actual-value", .help = "Its worth in that unit (default: the price)"},
        {.member = &Terms::type, .name = "type", .table = voucher, .column = "type", .most = 1},
        {.member = &Terms::status, .name = "status", .table = voucher, .column = "status",
         .in_redis = "status", .least = 1, .most = 3, .editable = true, .shown_to_buyers = false,
         .flag = "--status", .help = "1 listed, 2 delisted, 3 expired; only 1 sells"},
        {.member = &Terms::begin, .name = "beginTime", .table = hmdp_sale, .column = "begin_time",
         .in_redis = "begin", .required = true, .editable = true,
         .flag = "--begin", .help = "When it opens, like \"2027-04-13 10:00\" (new sales: now)"},
        {.member = &Terms::end, .name = "endTime", .table = hmdp_sale, .column = "end_time",
         .in_redis = "end", .required = true, .editable = true, .ends_day = true,
         .flag = "--end", .help = "When it closes (new sales: a day after it opens)"},
        {.member = &Terms::pay_within, .name = "payWithin", .column = "pay_within",
         .least = 1, .most = month.count(), .editable = true, .shown_to_buyers = false,
         .flag = "--pay-within", .help = "How long an order may stay unpaid, like 15m (default: for ever)"},
        {.member = &Terms::paused, .column = "paused", .in_redis = "paused"},
        {.member = &Terms::called_off, .column = "called_off", .in_redis = "called_off"},
        {.member = &Terms::sku, .name = "sku", .column = "sku", .most = 128, .editable = true, .is_name = true,
         .flag = "--sku", .help = "The shop's own reference"},
        {.member = &Terms::max_quantity, .name = "maxQuantity", .column = "max_quantity",
         .in_redis = "max_quantity", .least = 1, .most = max_quantity, .editable = true, .is_rule = true,
         .flag = "--max-quantity", .help = "The most units in one order (default: 1)"},
        {.member = &Terms::campaign, .name = "campaign", .column = "campaign",
         .most = 128, .is_rule = true, .is_name = true,
         .flag = "--campaign", .help = "A buyer may hold only one of the sales with this name"},
        {.member = &Terms::required_group, .name = "requiredGroup", .column = "required_group",
         .in_redis = "required_group", .most = 255, .editable = true, .is_rule = true, .is_name = true,
         .flag = "--required-group", .help = "Only buyers in this group may buy"},
        {.member = &Terms::group_until, .name = "groupUntil", .column = "group_until",
         .in_redis = "group_until", .editable = true, .is_rule = true,
         .flag = "--group-until", .help = "When it opens to buyers outside that group (default: never)"},
        {.member = &Terms::may_rebuy, .name = "mayRebuy", .column = "may_rebuy",
         .in_redis = "may_rebuy", .editable = true, .is_rule = true,
         .flag = "--may-rebuy", .help = "false: a buyer who let an order go cannot buy again"},
        {.member = &Terms::draw_time, .name = "drawTime", .column = "draw_time",
         .in_redis = "draw_time", .editable = true, .is_rule = true,
         .flag = "--draw-time", .help = "Take entries until then, and draw among them"},
        {.member = &Terms::wait_list, .name = "waitList", .column = "wait_list",
         .in_redis = "wait_list", .editable = true, .is_rule = true,
         .flag = "--wait-list", .help = "true: buyers may wait in line for freed units"},
        {.member = &Terms::capacity, .table = campaign, .column = "capacity", .in_redis = "capacity"},
        {.member = &Terms::max_units, .table = campaign, .column = "max_units", .in_redis = "max_units"},
    });
    // clang-format on
    return fields;
}

const Field& field_with_column(std::string_view column) {
    return *std::ranges::find(sale_fields(), column, &Field::column);
}

bool Field::differs(const Terms& left, const Terms& right) const {
    return visit(std::not_equal_to{}, left, right);
}

void Field::copy(const Terms& from, Terms& to) const {
    visit([](const auto& source, auto& target) { target = source; }, from, to);
}

const std::vector<const Field*>& fields_in_redis() {
    static const auto chosen = [] {
        std::vector<const Field*> found;
        for (const auto& field : sale_fields()) {
            if (!field.in_redis.empty()) found.push_back(&field);
        }
        return found;
    }();
    return chosen;
}

bool same_in_redis(const Terms& left, const Terms& right) {
    return std::ranges::none_of(fields_in_redis(),
                                [&](const Field* field) { return field->differs(left, right); });
}

const Field* first_rule(const Terms& terms) {
    static const Terms plain;
    const auto found = std::ranges::find_if(
        sale_fields(), [&](const Field& field) { return field.is_rule && field.differs(terms, plain); });
    return found == sale_fields().end() ? nullptr : &*found;
}

Edit pause_edit(bool paused) {
    return {.fields = {&field_with_column("paused")}, .values = {.paused = paused}};
}

void check_window(const Terms& terms) {
    // A day inside TIMESTAMP's range, so that the time fits as a wall clock of any zone too.
    constexpr std::chrono::sys_days first{std::chrono::year{1970} / 1 / 3};
    constexpr std::chrono::sys_days last{std::chrono::year{2038} / 1 / 18};
    for (const auto& [field, time] : {std::pair{"beginTime", terms.begin}, std::pair{"endTime", terms.end}}) {
        if (time < first || time > last) {
            throw Invalid{field, "must be from 1970-01-03 to 2038-01-18, which is what MySQL can hold"};
        }
    }
    if (terms.end <= terms.begin) throw Invalid{"endTime", "must be after beginTime"};
}

void check_rules(const Terms& terms) {
    if (terms.draw_time && (*terms.draw_time <= terms.begin || *terms.draw_time >= terms.end))
        throw Invalid{"drawTime", "must be after beginTime and before endTime"};
    if (terms.draw_time && terms.capacity)
        throw Invalid{
            "drawTime",
            "cannot be set in a campaign with a capacity, because a draw must know how many units it has"};
    if (terms.group_until && !terms.required_group) throw Invalid{"groupUntil", "needs a requiredGroup"};
    if (terms.group_until && *terms.group_until <= terms.begin)
        throw Invalid{"groupUntil", "must be after beginTime, or the group would never apply"};
    if (terms.pay_value > std::numeric_limits<std::int64_t>::max() / terms.max_quantity)
        throw Invalid{"payValue", "times maxQuantity must be less than 2^63"};
}

}  // namespace seckill
