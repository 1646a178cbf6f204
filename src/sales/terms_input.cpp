#include "sales/terms_input.hpp"

#include "base/names.hpp"
#include "base/text.hpp"

namespace seckill::sales {
namespace {

/// Leaves the field in `terms` as it is if the input lacks it.
void read_field(const Input& input, const Field& field, const Zone& zone, Terms& terms) {
    const auto take = [&](auto value, auto& target) {
        if (!value && field.required) throw Invalid{field.name, "is required"};
        // NOLINTNEXTLINE(bugprone-optional-value-conversion): only some targets are optional.
        if (value) target = std::move(*value);
    };
    const auto read = [&]<typename T>(T& target) {
        if constexpr (std::same_as<T, std::string>) {
            target = input.filled_text(field.name, field.most);
        } else if constexpr (std::same_as<T, std::optional<std::string>>) {
            auto text = input.text(field.name, field.most);
            if (text && field.is_name)
                text = trim(*text).empty() ? std::nullopt : std::optional{std::string{trim(*text)}};
            take(text, target);
        } else if constexpr (std::same_as<T, bool>) {
            take(input.boolean(field.name), target);
        } else if constexpr (std::is_assignable_v<T&, Instant>) {
            take(input.time(field.name, zone, field.ends_day ? DayEdge::end : DayEdge::start), target);
        } else if constexpr (std::same_as<T, std::optional<std::chrono::seconds>>) {
            take(T{input.integer(field.name, field.least, field.most)}, target);
        } else {
            take(input.integer(field.name, field.least, field.most), target);
        }
    };
    field.visit(read, terms);
}

}  // namespace

NewVoucher read_voucher(const Input& input, bool for_sale, const Zone& zone, const Currency& currency) {
    if (const auto stated = input.text("currency", 255);
        stated && folded_name(*stated) != folded_name(currency.code()))
        throw Invalid{"currency", "must be the shop's own, " + currency.code()};
    NewVoucher voucher;
    for (const auto& field : sale_fields()) {
        if (!field.name.empty() && (for_sale || field.table == Table::voucher))
            read_field(input, field, zone, voucher.terms);
    }
    if (for_sale) {
        voucher.stock = required(input.integer("stock", 0, max_total), "stock");
        check_window(voucher.terms);
    }
    input.refuse_slips();
    for (const std::string_view field : {"capacity", "maxUnits"}) {
        if (voucher.terms.campaign && input.find(field) != nullptr)
            throw Invalid{field, "belongs to a campaign; set it with PUT /admin/campaigns/{name}"};
    }
    // A sale's JSON shows this field, and to ignore it here would open the sale.
    if (for_sale && input.boolean("paused").value_or(false))
        throw Invalid{"paused", "cannot be set here; a sale with status 2 does not sell until it is listed"};
    return voucher;
}

Edit read_edit(const Input& input, const Zone& zone) {
    Edit edit;
    std::vector<std::string_view> editable;
    for (const auto& field : sale_fields()) {
        if (field.editable) editable.push_back(field.name);
        if (field.editable && input.mentions(field.name)) edit.fields.push_back(&field);
    }
    input.allow_only(editable);
    for (const auto* field : edit.fields) read_field(input, *field, zone, edit.values);
    return edit;
}

}  // namespace seckill::sales
