#include "sales/import/rows.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/text.hpp"
#include "hmdp/beside.hpp"
#include "sales/import/amounts.hpp"
#include "sales/terms_input.hpp"

namespace seckill::sales {
namespace {

enum class CellKind : std::uint8_t { text, count, amount, minor_amount, currency, truth, time };

struct SheetColumn {
    std::string_view name;
    /// The field of the JSON that it fills.
    std::string_view field;
    CellKind kind = CellKind::count;
};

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

/// By their folded names.
const std::map<std::string, SheetColumn>& known_columns() {
    static const auto columns = [] {
        std::map<std::string, SheetColumn> by_name{
            {"stock", {"stock", "stock"}},
            {"price", {"price", "payValue", CellKind::amount}},
            {"worth", {"worth", "actualValue", CellKind::amount}},
            {"currency", {"currency", "currency", CellKind::currency}}};
        for (const auto& field : sale_fields()) {
            if (!field.name.empty())
                by_name[folded_name(field.name)] = {field.name, field.name, cell_kind_of(field)};
        }
        return by_name;
    }();
    return columns;
}

/// Null if no column has that name.
const SheetColumn* column_named(std::string_view name) {
    const auto found = known_columns().find(folded_name(name));
    return found == known_columns().end() ? nullptr : &found->second;
}

std::string quoted_cell(std::string_view cell) {
    return fmt::format("\"{}\"", printable(cell, 60));
}

std::string advise_option(const SheetOptions& options, std::string_view name, std::string_view value) {
    return options.from_command_line ? fmt::format("--{} {}", name, value)
                                     : fmt::format("{}={}", name, value);
}

void require_decoded(const SheetRow& row, const SheetOptions& options) {
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
        if (row.cells[at].find("\uFFFD") == std::string::npos) continue;
        throw BadSheet{
            {row.number, column_letter(at),
             fmt::format("is not {} text; save the sheet as CSV UTF-8, or name its encoding, like {}",
                         printable(options.encoding), advise_option(options, "encoding", "GBK"))}};
    }
}

Sheet decode_sheet(std::string_view bytes, const SheetOptions& options) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw BadSheet{{.cause = "this is a workbook; save or export its sheet as CSV"}};
    if (options.encoding.empty() || to_utf8("a", options.encoding.c_str()).empty())
        throw Invalid{"encoding", "must be the name of an encoding, like GBK, Big5 or windows-1252"};
    const auto text = to_utf8(bytes, options.encoding.c_str());
    if (trim(text).empty()) throw BadSheet{{.cause = "the file is empty"}};
    auto sheet = read_sheet(text, [](std::string_view name) { return column_named(name) != nullptr; });
    if (!sheet) {
        throw BadSheet{{.cause = "none of the first rows names the columns, like "
                                 "sku,title,price,stock,beginTime,endTime"}};
    }
    require_decoded(sheet->header, options);
    for (const auto& row : sheet->rows) require_decoded(row, options);
    return std::move(*sheet);
}

/// Turns the rows of one sheet into sales.
class SheetReader {
public:
    SheetReader(const Sheet& sheet, const SheetOptions& options, const Stores& stores)
        : sheet_{sheet}, options_{options}, stores_{stores}, amounts_{stores.mysql.options().currency} {}

    SheetContent read() {
        for (const auto& row : sheet_.above_header) {
            if (!row.cells.front().starts_with("sep="))
                warn(fmt::format("Row {} is above the names of the columns, and was ignored.", row.number));
        }
        read_header();
        if (sheet_.rows.empty()) throw BadSheet{{sheet_.header.number, "", "no sales follow these names"}};
        if (sheet_.separator == ';') comma_ = Comma::may_be_decimal;
        if (has_amount_with_decimal_comma()) comma_ = Comma::is_decimal;
        for (const auto& row : sheet_.rows) read_row(row);
        if (!problems_.empty()) throw BadSheet{problems_};
        return std::move(content_);
    }

private:
    void warn(std::string sentence) { content_.warnings.push_back(std::move(sentence)); }

    [[nodiscard]] bool has_column_for(std::string_view field) const {
        return std::ranges::any_of(columns_, [&](const auto* each) { return each && each->field == field; });
    }

    [[nodiscard]] bool is_filled(std::size_t column) const {
        return std::ranges::any_of(sheet_.rows,
                                   [&](const auto& row) { return !cell_at(row, column).empty(); });
    }

    [[nodiscard]] bool has_filled_column_for(std::string_view field) const {
        for (std::size_t at = 0; at < columns_.size(); ++at) {
            if (columns_[at] != nullptr && columns_[at]->field == field && is_filled(at)) return true;
        }
        return false;
    }

    /// To ignore these would sell a campaign without its limits.
    void refuse_terms_of_campaigns() const {
        const auto& [number, names] = sheet_.header;
        for (std::size_t at = 0; at < names.size() && has_filled_column_for("campaign"); ++at) {
            const auto name = folded_name(names[at]);
            if ((name == "capacity" || name == "maxunits") && is_filled(at))
                throw BadSheet{
                    {number, column_letter(at),
                     "belongs to a campaign; set it with `seckill campaign set`, and remove the column"}};
        }
    }

    void read_header() {
        const auto& [number, names] = sheet_.header;
        std::vector<std::string> unknown;
        for (std::size_t at = 0; at < names.size(); ++at) {
            const auto* const column = column_named(names[at]);
            const auto letter = column_letter(at);
            if (column != nullptr && std::ranges::count(columns_, column) > 0)
                throw BadSheet{{number, letter, fmt::format("is the second column for {}", column->name)}};
            columns_.push_back(column);
            if (column == nullptr && !names[at].empty()) {
                unknown.push_back(quoted_cell(names[at]));
                warn(fmt::format("Column {}, {}, is no field of a sale, and was ignored.", letter,
                                 unknown.back()));
            } else if (column == nullptr && is_filled(at)) {
                warn(fmt::format("Column {} has no name, and was ignored.", letter));
            }
        }
        refuse_terms_of_campaigns();
        require_columns(unknown);
        refuse_slips();
        for (const auto& field : sale_fields()) {
            if (field.required || has_column_for(field.name)) content_.fields.push_back(&field);
        }
    }

    void require_columns(const std::vector<std::string>& unknown) const {
        std::vector<std::string_view> missing;
        for (const std::string_view field : {"sku", "stock"}) {
            if (!has_column_for(field)) missing.push_back(field);
        }
        for (const auto& field : sale_fields()) {
            if (field.required && field.name != "actualValue" && !has_column_for(field.name))
                missing.push_back(field.name == "payValue" ? "price" : field.name);
        }
        if (missing.empty()) return;
        auto cause = fmt::format("there is no column for {}", fmt::join(missing, ", "));
        if (!unknown.empty()) cause += fmt::format("; these are unknown: {}", fmt::join(unknown, ", "));
        throw BadSheet{{sheet_.header.number, "", cause}};
    }

    /// To ignore a column that was meant as one of ours would create the sales without its rule.
    void refuse_slips() const {
        std::vector<std::string_view> missed;
        for (const auto& [folded, column] : known_columns()) {
            if (!has_filled_column_for(column.field)) missed.push_back(column.name);
        }
        std::vector<SheetProblem> slips;
        const auto& [number, names] = sheet_.header;
        for (std::size_t at = 0; at < names.size(); ++at) {
            if (columns_[at] != nullptr || !is_filled(at)) continue;
            if (const auto meant = name_close_to(names[at], missed)) {
                slips.push_back(
                    {number, column_letter(at),
                     fmt::format("{} is unknown; did you mean {}? If not, remove or rename the column",
                                 quoted_cell(names[at]), *meant)});
            }
        }
        if (!slips.empty()) throw BadSheet{slips};
    }

    [[nodiscard]] bool has_amount_with_decimal_comma() const {
        for (std::size_t at = 0; at < columns_.size(); ++at) {
            const auto has_one = [&](const SheetRow& row) { return has_decimal_comma(cell_at(row, at)); };
            if (columns_[at] && columns_[at]->kind == CellKind::amount &&
                std::ranges::any_of(sheet_.rows, has_one))
                return true;
        }
        return false;
    }

    static std::string_view cell_at(const SheetRow& row, std::size_t at) {
        return at < row.cells.size() ? std::string_view{row.cells[at]} : "";
    }

    void read_row(const SheetRow& row) {
        if (row.cells.size() > columns_.size()) {
            problems_.push_back({row.number, column_letter(row.cells.size() - 1),
                                 fmt::format("{} is right of the last named column; name that column, or put "
                                             "quotes round a cell that has the separator in it",
                                             quoted_cell(row.cells.back()))});
            return;
        }
        const auto before = problems_.size();
        auto fields = fields_of(row);
        if (problems_.size() > before) return;
        if (!fields.contains("shopId")) fields["shopId"] = 1;
        if (const auto* const price = fields.if_contains("payValue");
            price && !fields.contains("actualValue"))
            fields["actualValue"] = boost::json::value(*price);
        try {
            const auto& shop = stores_.mysql.options();
            auto voucher =
                read_voucher(Input{std::move(fields)}, /*for_sale=*/true, shop.zone, shop.currency);
            check_rules(voucher.terms);
            hmdp::refuse_rules(stores_, voucher.terms);
            check_against_earlier_rows(voucher.terms, row.number);
            content_.sales.push_back({.row = row.number, .voucher = std::move(voucher)});
        } catch (const Invalid& invalid) {
            problems_.push_back(problem_of(row, invalid));
        }
    }

    boost::json::object fields_of(const SheetRow& row) {
        boost::json::object fields;
        for (std::size_t at = 0; at < row.cells.size(); ++at) {
            const auto* const column = columns_[at];
            if (column == nullptr || row.cells[at].empty()) continue;
            auto value = value_of(row.cells[at], *column);
            if (value && fields.emplace(column->field, *value).first->value() == *value) continue;
            const auto cause =
                value ? "disagrees with the row's other column for this amount" : value.error();
            problems_.push_back(
                {row.number, std::string{column->name}, quoted_cell(row.cells[at]) + " " + cause});
        }
        return fields;
    }

    [[nodiscard]] CellValue<boost::json::value> value_of(const std::string& cell, const SheetColumn& column) {
        const auto as_json = [](const auto& value) { return boost::json::value(value); };
        if (has_lost_digits(cell))
            return tl::unexpected<std::string>{
                "has an exponent, and may have lost digits; format the column as text"};
        switch (column.kind) {
            case CellKind::text:
                break;
            case CellKind::currency:
                return as_json(
                    amounts_.is_own_sign(plain_form(cell)) ? stores_.mysql.options().currency.code() : cell);
            case CellKind::minor_amount:
                if (amounts_.looks_like_a_price_tag(cell))
                    return tl::unexpected{
                        fmt::format("has decimals, but this column is in the minor unit; for prices as on a "
                                    "tag, name it {}",
                                    column.name == "payValue" ? "price" : "worth")};
                [[fallthrough]];
            case CellKind::count:
                if (const auto count = count_in(cell, comma_ != Comma::groups)) return as_json(*count);
                break;
            case CellKind::amount:
                return amounts_.read(cell, comma_).map(as_json);
            case CellKind::truth:
                return truth_in(cell).map(as_json);
            case CellKind::time:
                if (const auto time = time_in(cell, options_.dates))
                    return as_json(time->empty() ? cell : *time);
                return tl::unexpected{fmt::format("does not begin with the year; give {} or {}",
                                                  advise_option(options_, "dates", "day-first"),
                                                  advise_option(options_, "dates", "month-first"))};
        }
        return as_json(cell);
    }

    void check_against_earlier_rows(const Terms& terms, std::size_t row) {
        if (!terms.sku) throw Invalid{"sku", "is required, so that a second import creates nothing"};
        if (const auto first = row_of_sku_.emplace(folded_sku(*terms.sku), row).first->second; first != row)
            throw Invalid{"sku", fmt::format("is also in row {}", first)};
        if (!terms.campaign) return;
        // A slip of the keys would make a second campaign, and that cannot be edited afterwards.
        const auto& first = campaigns_.emplace(folded_name(*terms.campaign), *terms.campaign).first->second;
        if (first != *terms.campaign)
            throw Invalid{"campaign", fmt::format("is spelled {} in an earlier row", quoted_cell(first))};
    }

    /// Names the column that gave the field, and what its cell says.
    [[nodiscard]] SheetProblem problem_of(const SheetRow& row, const Invalid& invalid) const {
        SheetProblem problem{row.number, std::string{invalid.field()},
                             invalid.what() + invalid.field().size() + 1};
        for (std::size_t at = 0; at < columns_.size(); ++at) {
            if (columns_[at] == nullptr || columns_[at]->field != invalid.field()) continue;
            problem.column = columns_[at]->name;
            if (cell_at(row, at).empty()) continue;
            problem.cause = quoted_cell(row.cells[at]) + " " + problem.cause;
            break;
        }
        return problem;
    }

    const Sheet& sheet_;
    const SheetOptions& options_;
    const Stores& stores_;
    AmountReader amounts_;
    /// By position; null for a column that is ignored.
    std::vector<const SheetColumn*> columns_;
    Comma comma_ = Comma::groups;
    std::map<std::string, std::size_t> row_of_sku_;
    std::map<std::string, std::string> campaigns_;
    std::vector<SheetProblem> problems_;
    SheetContent content_;
};

}  // namespace

std::optional<DateOrder> parse_date_order(const std::optional<std::string>& word) {
    if (!word) return std::nullopt;
    if (folded_name(*word) == "dayfirst") return DateOrder::day_first;
    if (folded_name(*word) == "monthfirst") return DateOrder::month_first;
    throw Invalid{"dates", "must be day-first or month-first"};
}

SheetContent read_sales_from_sheet(std::string_view bytes, const SheetOptions& options,
                                   const Stores& stores) {
    const auto sheet = decode_sheet(bytes, options);
    return SheetReader{sheet, options, stores}.read();
}

}  // namespace seckill::sales
