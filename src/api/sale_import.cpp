#include "api/sale_import.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace seckill::api {
namespace {

/// An import never edits, so the sender must hear of a row that asks for something else than there is.
void warn_of_changed_rows(SheetContent& content) {
    for (const auto& [row, voucher, existing, created] : content.sales) {
        if (!existing) continue;
        std::vector<std::string_view> changed;
        for (const auto* field : content.fields) {
            if (field->differs(voucher.terms, existing->terms)) changed.push_back(field->name);
        }
        if (voucher.stock != existing->total) changed.emplace_back("stock");
        if (changed.empty()) continue;
        content.warnings.push_back(fmt::format(
            "Row {} was ignored: sale {} has its sku, and differs in {}. An import does not edit.", row,
            existing->id, fmt::join(changed, ", ")));
    }
}

template <typename T>
boost::json::value imported_value(const T& value, const Zone& zone) {
    if constexpr (requires { value.has_value(); }) {
        return value ? imported_value(*value, zone) : boost::json::value{};
    } else if constexpr (std::same_as<T, Instant>) {
        return boost::json::value(zone.format(value));
    } else if constexpr (std::same_as<T, std::chrono::seconds>) {
        return value.count();
    } else {
        return boost::json::value(value);
    }
}

}  // namespace

SheetContent import_sales(Stores& stores, std::string_view bytes, const ImportOrder& order) {
    auto content = read_sales_from_sheet(bytes, order.sheet, stores);
    if (order.dry_run) {
        sales::find_existing_sales(stores.mysql, content.sales);
    } else {
        sales::create_missing_sales(stores, content.sales, order.actor);
    }
    warn_of_changed_rows(content);
    return content;
}

boost::json::object import_to_json(const SheetContent& content, bool dry_run, const Zone& zone) {
    boost::json::array list;
    for (const auto& [row, voucher, existing, created] : content.sales) {
        boost::json::object sale{{"row", row}, {"result", existing ? "exists" : created ? "created" : "new"}};
        if (existing || created) sale["id"] = number(existing ? existing->id : *created);
        sale["stock"] = voucher.stock.value();
        for (const auto* field : content.fields) {
            auto value =
                field->visit([&](const auto& each) { return imported_value(each, zone); }, voucher.terms);
            if (!value.is_null()) sale[field->name] = std::move(value);
        }
        list.push_back(std::move(sale));
    }
    const auto existing =
        std::ranges::count_if(content.sales, [](const auto& each) { return each.existing.has_value(); });
    return {{"dryRun", dry_run},
            {"new", std::ssize(content.sales) - existing},
            {"existing", existing},
            {"sales", std::move(list)}};
}

}  // namespace seckill::api
