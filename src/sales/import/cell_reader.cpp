#include "sales/import/cell_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace seckill::sales {
namespace {

/// Visits what people typed into the columns of one kind.
template <typename Visit>
void for_each_text(const Sheet& sheet, const std::vector<ColumnSource>& sources, CellKind kind, Visit visit) {
    for (const auto& source : sources) {
        if (source.column->kind != kind) continue;
        for (const auto& row : sheet.rows) {
            if (const auto cell = source.cell_in(row); cell.type == CellType::text) visit(cell.text);
        }
    }
}

/// A spreadsheet that expects the month first makes 11 January of `01/11/2036`, and leaves `13/11/2036` as
/// text.
bool has_dates_that_could_be_swapped(const Sheet& sheet, const std::vector<ColumnSource>& sources) {
    return std::ranges::any_of(sources, [&](const ColumnSource& source) {
        return source.column->kind == CellKind::time &&
               std::ranges::any_of(sheet.rows, [&](const SheetRow& row) {
                   const auto cell = source.cell_in(row);
                   constexpr std::size_t day_at = std::string_view{"2036-11-"}.size();
                   return cell.type == CellType::date && cell.text.size() > day_at &&
                          cell.text.substr(day_at, 2) <= "12";
               });
    });
}

std::optional<Phrase> why_unusable(const SheetCell& cell, const SheetColumn& column) {
    if (cell.type == CellType::error) {
        return phrase("is an error of the spreadsheet; mend its formula, or type a value",
                      "是表格的错误值；请修正公式，或直接输入值");
    }
    if (cell.type == CellType::not_calculated) {
        return phrase(
            "is a formula whose result was not saved; open the workbook in a spreadsheet, recalculate it, "
            "and save it",
            "是未保存结果的公式；请用表格软件打开工作簿，重新计算后保存");
    }
    if (cell.is_merged && column.field == "stock") {
        return phrase("is merged with the cell above, but each sale has its own stock; give each row one",
                      "与上方单元格合并，但每个活动有各自的库存；请逐行填写");
    }
    if (cell.type == CellType::date && column.field == "sku") {
        return phrase("has become a date; format the column as text, and type it again",
                      "被转成了日期；请将该列设为文本格式后重新输入");
    }
    if (cell.is_shown_otherwise && column.field == "sku") {
        return phrase(
            "is shown otherwise by its format; format the column as text, and type it as it is meant",
            "与单元格格式显示的内容不同；请将该列设为文本格式，再输入实际内容");
    }
    if (has_lost_digits(cell.text)) {
        return phrase(
            "has an exponent, and may have lost digits; format the column as text, and type it again",
            "是科学计数法，可能已丢失位数；请将该列设为文本格式后重新输入");
    }
    return std::nullopt;
}

}  // namespace

CellReader::CellReader(const Sheet& sheet, const std::vector<ColumnSource>& sources,
                       const SheetOptions& options, const Currency& currency)
    : options_{options},
      currency_code_{currency.code()},
      amounts_{currency},
      of_sheet_{.dates = options.dates} {
    learn_numbers(sheet, sources);
    if (!options.dates) learn_dates(sheet, sources);
    may_have_swapped_dates_ = has_dates_that_could_be_swapped(sheet, sources);
}

void CellReader::learn_numbers(const Sheet& sheet, const std::vector<ColumnSource>& sources) {
    if (sheet.separator == ';') of_sheet_.comma = Comma::may_be_decimal;
    for_each_text(sheet, sources, CellKind::amount, [&](std::string_view text) {
        const char mark = amounts_.decimal_mark_in(text);
        if (mark == ',') of_sheet_.comma = Comma::is_decimal;
        if (mark == '.') of_sheet_.has_decimal_point = true;
    });
}

void CellReader::learn_dates(const Sheet& sheet, const std::vector<ColumnSource>& sources) {
    std::set<DateOrder> shown;
    bool all_have_points = true;
    for_each_text(sheet, sources, CellKind::time, [&](std::string_view text) {
        const auto date = year_last_date_in(text);
        if (!date) return;
        if (date->only_order) shown.insert(*date->only_order);
        has_date_of_either_order_ |= !date->only_order;
        all_have_points &= date->is_like_german;
    });
    if (shown.size() == 1) of_sheet_.dates = *shown.begin();
    // No country that saves with semicolons and writes dates with points puts the month first.
    if (shown.empty() && all_have_points && sheet.separator == ';') of_sheet_.dates = DateOrder::day_first;
}

std::optional<Phrase> CellReader::warning() const {
    if (!has_date_of_either_order_ || !of_sheet_.dates) return std::nullopt;
    return phrase("Dates were read with the {} first, as the sheet suggests.",
                  "根据表格内容，日期按“{}”在前读取。",
                  of_sheet_.dates == DateOrder::day_first ? phrase("day", "日") : phrase("month", "月"));
}

CellValue<boost::json::value> CellReader::read(const SheetCell& cell, const SheetColumn& column) {
    const auto as_json = [](const auto& value) { return boost::json::value(value); };
    if (auto cause = why_unusable(cell, column)) return tl::unexpected{std::move(*cause)};
    const auto& text = cell.text;
    const auto manner =
        cell.type == CellType::text ? of_sheet_ : Manner{.has_decimal_point = true, .dates = options_.dates};
    switch (column.kind) {
        case CellKind::text:
            break;
        case CellKind::currency:
            return as_json(amounts_.is_own_sign(plain_form(text)) ? currency_code_ : text);
        case CellKind::minor_amount:
        case CellKind::count:
            return read_count(cell, column, manner);
        case CellKind::amount:
            return (cell.type == CellType::number ? amounts_.read_number(text)
                                                  : amounts_.read(text, manner.comma))
                .map(as_json);
        case CellKind::truth:
            return truth_in(text).map(as_json);
        case CellKind::time:
            if (cell.type == CellType::number)
                return tl::unexpected{phrase("is a number; format the cell as a date, or as text",
                                             "是数字；请将单元格设为日期或文本格式")};
            if (may_have_swapped_dates_ && cell.type == CellType::text && year_last_date_in(text)) {
                return tl::unexpected{
                    phrase("is text among real dates, whose day and month the spreadsheet may have swapped; "
                           "check those, and write this one with the year first",
                           "是夹在真正日期中的文本，那些日期的日和月可能已被表格软件对调；请核对，并把此日期"
                           "写成年份在前")};
            }
            if (const auto time = time_in(text, manner.dates)) return as_json(time->empty() ? text : *time);
            return tl::unexpected{phrase(
                "does not begin with the year; {}", "不是以年份开头；{}",
                technical(fmt::format("give {} or {}", options_.advise("dates", "day-first"),
                                      options_.advise("dates", "month-first")),
                          phrase("choose the order under “Dates look like”", "请在“日期格式”中选择顺序")))};
    }
    return as_json(text);
}

/// What is no number at all stays text, and is refused later with the range of its field.
CellValue<boost::json::value> CellReader::read_count(const SheetCell& cell, const SheetColumn& column,
                                                     const Manner& manner) const {
    const bool is_money = column.kind == CellKind::minor_amount;
    if (is_money && amounts_.looks_like_a_price_tag(cell.text)) {
        return tl::unexpected{
            phrase("has decimals, but this column is in the minor unit; for prices as on a tag, name it {}",
                   "带有小数，但此列以最小货币单位计；如果是标价，请将列名改为 {}",
                   column.name == "payValue" ? "price" : "worth")};
    }
    const auto number = decimal_in(plain_form(cell.text));
    if (!number && column.field == "status") {
        return tl::unexpected{phrase("must be 1, 2 or 3; to ignore this column, {}",
                                     "必须是 1、2 或 3；如需忽略此列，{}",
                                     options_.advise_no_column("status"))};
    }
    if (number && number->is_ambiguous() && cell.type != CellType::number) {
        // Half a unit cannot be meant by `1.500`, but some programs do write twelve as `12.000`.
        const bool marks_thousands = number->mark == ','
                                         ? manner.comma == Comma::groups
                                         : !is_money && !manner.has_decimal_point &&
                                               (manner.comma != Comma::groups || number->fraction != "000");
        if (marks_thousands) return boost::json::value(std::stoll(number->whole + number->fraction));
        return tl::unexpected{
            phrase("may mean {0}{1}, or {0} with decimals; write it without the {2}",
                   "可能是 {0}{1}，也可能是带小数的 {0}；请去掉{2}", number->whole, number->fraction,
                   number->mark == ',' ? phrase("comma", "逗号") : phrase("point", "点号"))};
    }
    const auto whole = number ? number->as_whole_number() : std::nullopt;
    return whole ? boost::json::value(*whole) : boost::json::value(cell.text);
}

}  // namespace seckill::sales
