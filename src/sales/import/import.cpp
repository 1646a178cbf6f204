#include "sales/import/import.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sales/actions.hpp"
#include "sales/import/wording.hpp"

namespace seckill::sales {
namespace {

/// The names of what a row has otherwise than the sale with its sku.
std::vector<std::string_view> differences_of(const SheetSale& row, const SheetContent& content) {
    std::vector<std::string_view> names;
    if (!row.existing) return names;
    // Creating a sale sets these two, whatever the row says.
    auto terms = row.voucher.terms;
    terms.type = row.existing->terms.type;
    terms.wait_list = terms.wait_list || terms.draw_time;
    // A row without a worth has its price there, which is no wish of its own.
    if (terms.actual_value == terms.pay_value) terms.actual_value = row.existing->terms.actual_value;
    for (const auto* field : content.fields) {
        if (field->differs(terms, row.existing->terms)) names.push_back(field->name);
    }
    if (row.voucher.stock != row.existing->total) names.emplace_back("stock");
    return names;
}

/// Of those, the ones that its sale was not created with either: the row has changed, and not the sale.
std::vector<std::string_view> edits_in(const SheetSale& row, const SheetContent& content, Reader& mysql) {
    auto names = differences_of(row, content);
    if (names.empty()) return names;
    const auto actions = list_actions(mysql, row.existing->id, {}, 10'000);
    if (actions.empty() || actions.back().verb != "create") return names;
    auto created = actions.back().changes;
    auto asked = changes_between(nullptr, &row.voucher.terms, mysql.options().zone);
    asked["total"] = {{"to", row.voucher.stock.value()}};
    std::erase_if(names, [&](std::string_view name) {
        const auto key = name == "stock" ? "total" : name;
        return asked[key] == created[key];
    });
    return names;
}

/// An import never edits. To pass over a corrected price or a new rule would leave the sale selling without.
void refuse_edited_rows(const SheetContent& content, Reader& mysql) {
    std::vector<SheetProblem> problems;
    for (const auto& each : content.sales) {
        if (const auto edits = edits_in(each, content, mysql); !edits.empty()) {
            problems.push_back(
                {.row = each.row,
                 .cause = phrase(
                     "sale {} has this sku, and differs in {}. An import does not edit: change that sale "
                     "first, or use another sku",
                     "活动 {} 已使用此 SKU，且{}不同。导入不会修改活动：请先修改该活动，或改用其他 SKU",
                     each.existing->id, fields_named(edits))});
        }
    }
    if (!problems.empty()) throw BadSheet{problems};
}

void warn_of_outdated_rows(SheetContent& content) {
    for (const auto& each : content.sales) {
        if (const auto names = differences_of(each, content); !names.empty()) {
            content.warnings.push_back(phrase("Row {} is out of date: sale {} now differs in {}.",
                                              "第 {} 行已过时：活动 {} 的{}现已不同。", each.row,
                                              each.existing->id, fields_named(names)));
        }
    }
}

}  // namespace

SheetContent import_sales(Stores& stores, std::string_view bytes, const ImportOrder& order,
                          SheetOutline& outline) {
    auto content = read_sales_from_sheet(bytes, order.sheet, stores, outline);
    find_existing_sales(stores.mysql, content.sales);
    refuse_edited_rows(content, stores.mysql);
    if (order.dry_run) {
        check_missing_sales(stores, content.sales);
    } else {
        create_missing_sales(stores, content.sales, order.actor);
    }
    warn_of_outdated_rows(content);
    return content;
}

}  // namespace seckill::sales
