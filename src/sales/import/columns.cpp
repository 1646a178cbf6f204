#include "sales/import/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/denial.hpp"
#include "model/terms.hpp"

namespace seckill::sales {
namespace {

constexpr auto chinese_column_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"sku", "货号|商品编码|商品编号|商家编码|sku编码|貨號|商品編號"},
    {"title", "标题|名称|商品名称|商品标题|商品名|品名|標題|名稱|商品名稱"},
    {"subTitle", "副标题|副標題"},
    {"rules", "使用规则|使用規則"},
    {"price", "价格|售价|单价|秒杀价|秒杀价格|活动价|促销价|價格|售價|單價"},
    {"worth", "原价|面值|价值|原價"},
    {"currency", "币种|货币|幣別"},
    {"stock", "库存|库存数量|活动库存|秒杀库存|数量|庫存|數量"},
    {"beginTime", "开始时间|开始日期|开售时间|開始時間"},
    {"endTime", "结束时间|结束日期|截止时间|結束時間"},
    {"maxQuantity", "限购|限购数量|每单限购|每人限购|限購"},
    {"requiredGroup", "限定用户组"},
    {"drawTime", "开奖时间|抽签时间"},
});

CellKind cell_kind_of(const Field& field) {
    if (field.name == "payValue" || field.name == "actualValue") return CellKind::minor_amount;
    const auto by_type = []<typename T>(const T&) {
        if (std::same_as<T, bool>) return CellKind::truth;
        if (std::is_assignable_v<T&, Instant>) return CellKind::time;
        return std::is_assignable_v<T&, std::string> ? CellKind::text : CellKind::count;
    };
    const Terms any;
    return field.visit(by_type, any);
}

const SheetColumn* column_in_option(std::string_view option, std::string_view name) {
    if (const auto* const column = column_named(name)) return column;
    std::vector<std::string_view> names;
    names.reserve(known_columns().size());
    for (const auto& [folded, column] : known_columns()) names.push_back(column.name);
    throw Invalid{option,
                  fmt::format("names {}, which is none of {}", quoted_cell(name), fmt::join(names, ", "))};
}

ColumnChoices::Choice choice_in(std::string_view option, std::string_view word, std::string_view example) {
    const auto equals = word.find('=');
    if (equals == std::string_view::npos || !count_characters(word))
        throw Invalid{option, fmt::format("must be like {}, not {}", example, quoted_cell(word))};
    return {column_in_option(option, word.substr(0, equals)), tidy_cell(word.substr(equals + 1))};
}

bool mentions_column(const ColumnChoices::Choice& choice, std::string_view name) {
    const auto folded = folded_name(name);
    const auto is_it = [&](std::string_view each) { return folded_name(each) == folded; };
    return !folded.empty() &&
           (is_it(choice.text) || std::ranges::any_of(split_column_names(choice.text, '|'), is_it) ||
            std::ranges::any_of(split_column_names(choice.text, '+'), is_it));
}

}  // namespace

const std::map<std::string, SheetColumn>& known_columns() {
    static const auto columns = [] {
        std::map<std::string, SheetColumn> by_name{
            {"stock", {"stock", "stock"}},
            {"price", {"price", "payValue", CellKind::amount}},
            {"worth", {"worth", "actualValue", CellKind::amount}},
            {"currency", {"currency", "currency", CellKind::currency}}};
        for (const auto& field : sale_fields()) {
            // Every sale has the same `type`, and a shop's own column of that name means something else.
            if (!field.name.empty() && field.name != "type")
                by_name[folded_name(field.name)] = {field.name, field.name, cell_kind_of(field)};
        }
        return by_name;
    }();
    return columns;
}

const SheetColumn* column_with_own_name(std::string_view name) {
    const auto found = known_columns().find(folded_name(name));
    return found == known_columns().end() ? nullptr : &found->second;
}

const SheetColumn* column_named(std::string_view own_or_chinese_name) {
    if (const auto* const column = column_with_own_name(own_or_chinese_name)) return column;
    auto name = folded_name(own_or_chinese_name);
    // Only units that change nothing: a price in 分 is not one of a price tag.
    for (const std::string_view unit : {"(元)", "(件)", "(个)", "(份)", "(张)", "(秒)"}) {
        if (name.ends_with(unit)) name.resize(name.size() - unit.size());
    }
    for (const auto& [own, chinese] : chinese_column_names) {
        if (std::ranges::count(split_column_names(chinese, '|'), name) > 0) return column_with_own_name(own);
    }
    return nullptr;
}

ColumnChoices::ColumnChoices(const SheetOptions& options) {
    const auto add = [&](std::vector<Choice>& list, std::string_view option, Choice choice) {
        if (decides(choice.column->field))
            throw Invalid{option, fmt::format("gives {} a second time", choice.column->name)};
        list.push_back(std::move(choice));
    };
    for (const auto& word : options.columns) add(renamed, "column", choice_in("column", word, "title=Name"));
    for (const auto& word : options.values) {
        add(set, "set", choice_in("set", word, "stock=10"));
        // An unset shell variable must not quietly take a rule away.
        if (set.back().text.empty())
            throw Invalid{"set", fmt::format("has no value for {}", set.back().column->name)};
    }
    fill_down.reserve(options.fill_down.size());
    for (const auto& name : options.fill_down) fill_down.push_back(column_in_option("fillDown", name));
    skip_without.reserve(options.skip_without.size());
    for (const auto& name : options.skip_without)
        skip_without.push_back(column_in_option("skipWithout", name));
}

bool ColumnChoices::decides(std::string_view field) const {
    const auto is_for_field = [&](const Choice& choice) { return choice.column->field == field; };
    return std::ranges::any_of(renamed, is_for_field) || std::ranges::any_of(set, is_for_field);
}

IsColumnName ColumnChoices::name_test() const {
    return [this](std::string_view name) {
        const auto mentions = [&](const Choice& choice) { return mentions_column(choice, name); };
        return !name.empty() && name.size() <= longest_column_name &&
               (column_named(name) != nullptr || std::ranges::any_of(renamed, mentions));
    };
}

bool ColumnChoices::names_title(std::string_view name) const {
    for (const auto& choice : renamed) {
        if (choice.column->field == "title") return mentions_column(choice, name);
    }
    const auto* const column = column_named(name);
    return column != nullptr && column->field == "title";
}

std::vector<std::string_view> split_column_names(std::string_view text, char sign) {
    std::vector<std::string_view> names;
    for (std::size_t start = 0; start <= text.size(); start += names.back().size() + 1)
        names.push_back(text.substr(start, text.find(sign, start) - start));
    return names;
}

}  // namespace seckill::sales
