#include "sales/import/wording.hpp"

#include <array>
#include <regex>
#include <string>
#include <vector>

namespace seckill::sales {
namespace {

struct Label {
    std::string_view field;
    std::string_view english;
    std::string_view chinese;
};

/// As the console's forms have them.
constexpr auto labels = std::to_array<Label>({
    {"sku", "SKU", "SKU"},
    {"title", "Title", "标题"},
    {"subTitle", "Subtitle", "副标题"},
    {"rules", "Terms of use", "使用规则"},
    {"payValue", "Price", "售价"},
    {"actualValue", "Face value", "面值"},
    {"currency", "Currency", "币种"},
    {"stock", "Stock", "库存"},
    {"status", "Listing", "上架状态"},
    {"shopId", "Shop id", "商铺 ID"},
    {"beginTime", "Starts", "开始时间"},
    {"endTime", "Ends", "结束时间"},
    {"payWithin", "Time to pay", "支付时限"},
    {"maxQuantity", "Most units in an order", "每单限购"},
    {"campaign", "Campaign", "系列"},
    {"requiredGroup", "Only for the group", "限定用户组"},
    {"groupUntil", "Open to all from", "向所有人开放的时间"},
    {"mayRebuy", "May buy again", "允许再次购买"},
    {"drawTime", "Draw at", "开奖时间"},
    {"waitList", "Wait list", "允许排队"},
});

struct Reason {
    std::regex pattern;
    /// `$&` is all that the pattern matched, and `$1` its first group.
    const char* english;
    const char* chinese;
};

const std::vector<Reason>& reasons() {
    using std::regex;
    static const std::vector<Reason> all{
        {regex{"is required|must not be blank"}, "$&", "不能为空"},
        {regex{R"(must be a whole number from (\S+) to (\d+))"}, "$&", "必须是 $1 到 $2 之间的整数"},
        {regex{R"(has (\d+) characters; the most is (\d+))"}, "$&", "有 $1 个字符，最多 $2 个"},
        {regex{"must be a time like (.+?) or (\\S+?)(,.*)?"}, "$&", "必须是时间，如 $1 或 $2"},
        {regex{"is not a date and time of the calendar"}, "$&", "不是日历上存在的日期和时间"},
        {regex{"falls in a change of the clocks; add its offset, like (.+)"}, "$&",
         "正值夏令时切换；请加上时区偏移，如 $1"},
        {regex{R"(must be from (\S+) to (\S+), which is what MySQL can hold)"}, "$&",
         "必须在 $1 至 $2 之间，这是 MySQL 能保存的范围"},
        {regex{"must be in the future"}, "$&", "必须晚于当前时间"},
        {regex{"must be after beginTime"}, "must be after the start", "必须晚于开始时间"},
        {regex{"must be after beginTime and before endTime"}, "must be after the start and before the end",
         "必须晚于开始时间且早于结束时间"},
        {regex{"must be after beginTime, or the group would never apply"},
         "must be after the start, or the group would never apply",
         "必须晚于开始时间，否则用户组限制不会生效"},
        {regex{"needs a requiredGroup"}, "needs a group under “Only for the group”",
         "需要同时填写“限定用户组”"},
        {regex{"times maxQuantity must be less than .*"}, "is too large", "过大"},
        {regex{"must be the shop's own, (.+)"}, "$&", "必须是商城的币种 $1"},
        {regex{"cannot be set in a campaign with a capacity, .*"}, "$&",
         "不能用于设有总容量的系列，因为抽签必须知道确切的数量"},
        {regex{R"(has (\d+) sales, which is the most under .*)"},
         "has $1 sales, which is the most with a capacity or a limit for each buyer",
         "已有 $1 个活动，达到了设有总容量或每人限购的系列的上限"},
        {regex{"is spelled (\".*\") in another sale; .*"}, "$&",
         "在另一个活动中写作 $1；请照此填写，或改用差别更大的名称"},
        {regex{"cannot be used .*, because hmdp.*"},
         "cannot be used beside the Java app, which would ignore it",
         "与 Java 应用并行时不可用，因为它会忽略此规则"},
    };
    return all;
}

}  // namespace

Phrase field_named(std::string_view name) {
    const auto field = name == "price" ? "payValue" : name == "worth" ? "actualValue" : name;
    for (const auto& label : labels) {
        if (label.field == field)
            return technical(std::string{name}, phrase("“{0}”", "“{1}”", label.english, label.chinese));
    }
    return verbatim(name);
}

Phrase fields_named(std::span<const std::string_view> names) {
    Phrase list;
    for (const auto name : names)
        list = list.text.empty() ? field_named(name) : phrase("{}, {}", "{}、{}", list, field_named(name));
    return list;
}

Phrase reason_of(const Invalid& invalid) {
    const std::string text = invalid.what() + invalid.field().size() + 1;
    for (const auto& [pattern, english, chinese] : reasons()) {
        if (std::smatch parts; std::regex_match(text, parts, pattern))
            return {text, parts.format(english), parts.format(chinese)};
    }
    return verbatim(text);
}

}  // namespace seckill::sales
