#include "sales/import/rows.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "hmdp/beside.hpp"
#include "sales/import/cell_reader.hpp"
#include "sales/import/open.hpp"
#include "sales/import/wording.hpp"
#include "sales/terms_input.hpp"

namespace seckill::sales {
namespace {

/// `2, 3, 9`, up to a length that a person will read.
Phrase list_of_rows(const std::vector<std::size_t>& rows) {
    const auto named = std::min(rows.size(), BadSheet::most_named);
    const auto list = fmt::format("{}", fmt::join(std::span{rows}.first(named), ", "));
    return named < rows.size() ? phrase("{} and {} more", "{}，以及另外 {} 行", list, rows.size() - named)
                               : verbatim(list);
}

Phrase about_cell(const SheetCell& cell, const Phrase& cause) {
    return phrase("{} {}", "{} {}", quoted_cell(cell.text), cause);
}

/// Turns the rows of one sheet into sales.
class SheetReader {
public:
    SheetReader(const Sheet& sheet, const SheetOptions& options, const Stores& stores, SheetContent& content)
        : sheet_{sheet},
          options_{options},
          choices_{options},
          stores_{stores},
          content_{content},
          sources_{read_header(sheet, options, content.warnings)},
          cell_reader_{sheet, sources_, options, stores.mysql.options().currency},
          cells_(sources_.size()),
          filled_above_(sources_.size()) {}

    void read() {
        for (const auto& field : sale_fields()) {
            const auto fills = [&](const ColumnSource& source) { return source.column->field == field.name; };
            if (field.required || std::ranges::any_of(sources_, fills)) content_.fields.push_back(&field);
        }
        for (const auto& row : sheet_.rows) read_row(row);
        if (!problems_.empty()) throw BadSheet{problems_};
        if (content_.sales.empty()) {
            throw BadSheet{
                {sheet_.header.number, "", phrase("no sales follow these names", "列名下方没有活动")}};
        }
        for (const auto& [name, rows] : skipped_rows_) {
            warn(phrase("These rows have no {}, and were ignored: {}.", "以下各行没有{}，已忽略：{}。",
                        field_named(name), list_of_rows(rows)));
        }
        if (!hidden_rows_.empty()) {
            warn(phrase("These rows are hidden, but were read: {}.", "以下各行已隐藏，但仍被读取：{}。",
                        list_of_rows(hidden_rows_)));
        }
        if (auto sentence = cell_reader_.warning()) warn(std::move(*sentence));
    }

private:
    void warn(Phrase sentence) { content_.warnings.push_back(std::move(sentence)); }

    void read_row(const SheetRow& row) {
        if (row.cells.size() > sheet_.header.cells.size()) {
            problems_.push_back(
                {row.number, column_letter(row.cells.size() - 1),
                 phrase("{} is right of the last named column; name that column, or put quotes round a cell "
                        "that has the separator in it",
                        "{} 位于最后一个有名称的列右侧；请为该列命名，或给含有分隔符的单元格加上引号",
                        quoted_cell(row.cells.back().text))});
            return;
        }
        for (std::size_t at = 0; at < sources_.size(); ++at) cells_[at] = sources_[at].cell_in(row);
        if (has_totals(row))
            return warn(
                phrase("Row {} has totals, and was ignored.", "第 {} 行是合计，已忽略。", row.number));
        fill_down();
        for (const auto* column : choices_.skip_without) {
            if (cell_for(column->field) == nullptr) return skipped_rows_[column->name].push_back(row.number);
        }
        if (row.is_hidden) hidden_rows_.push_back(row.number);
        const auto before = problems_.size();
        auto fields = read_fields(row.number);
        if (problems_.size() == before) add_sale(std::move(fields), row.number);
    }

    /// The filled cell that gives this field in the current row, or null.
    [[nodiscard]] const SheetCell* cell_for(std::string_view field) const {
        for (std::size_t at = 0; at < sources_.size(); ++at) {
            if (sources_[at].column->field == field && !cells_[at].text.empty()) return &cells_[at];
        }
        return nullptr;
    }

    /// It could not be a sale, and either says `Total`, or is the last and adds up the stock.
    [[nodiscard]] bool has_totals(const SheetRow& row) const {
        const auto has = [&](std::string_view field) {
            const auto* const cell = cell_for(field);
            return cell != nullptr && cell->type != CellType::option;
        };
        if (has("beginTime") || has("endTime")) return false;
        if (has("sku")) return is_word_for_total(cell_for("sku")->text);
        const auto first = std::ranges::find_if_not(
            row.cells, [](const auto& text) { return text.empty(); }, &SheetCell::text);
        if (is_word_for_total(first->text)) return true;
        if (&row != &sheet_.rows.back() || has("title") || !has("stock")) return false;
        std::int64_t stock = 0;
        for (const auto& sale : content_.sales) stock += sale.voucher.stock.value();
        auto digits = cell_for("stock")->text;
        std::erase_if(digits, [](char sign) { return sign == ',' || sign == '.' || sign == ' '; });
        return digits == std::to_string(stock);
    }

    void fill_down() {
        for (std::size_t at = 0; at < sources_.size(); ++at) {
            if (std::ranges::count(choices_.fill_down, sources_[at].column->field, &SheetColumn::field) == 0)
                continue;
            if (cells_[at].text.empty()) cells_[at] = filled_above_[at];
            filled_above_[at] = cells_[at];
        }
    }

    boost::json::object read_fields(std::size_t row) {
        boost::json::object fields;
        for (std::size_t at = 0; at < sources_.size(); ++at) {
            if (cells_[at].text.empty()) continue;
            const auto& column = *sources_[at].column;
            auto value = cell_reader_.read(cells_[at], column);
            if (value && fields.emplace(column.field, *value).first->value() == *value) continue;
            const auto cause = value ? phrase("disagrees with the row's other column for this amount",
                                              "与本行中该金额的另一列不一致")
                                     : value.error();
            problems_.push_back({row, std::string{column.name}, about_cell(cells_[at], cause)});
        }
        return fields;
    }

    void add_sale(boost::json::object fields, std::size_t row) {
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
            if (auto problem = conflict_with_earlier_rows(voucher.terms, row)) {
                problems_.push_back(std::move(*problem));
            } else {
                content_.sales.push_back({.row = row, .voucher = std::move(voucher)});
            }
        } catch (const Invalid& invalid) {
            problems_.push_back(problem_of(row, invalid.field(), reason_of(invalid)));
        }
    }

    std::optional<SheetProblem> conflict_with_earlier_rows(const Terms& terms, std::size_t row) {
        if (!terms.sku) {
            return problem_of(row, "sku",
                              phrase("is required, so that a second import creates nothing",
                                     "不能为空，这样重复导入时才不会重复创建"));
        }
        if (const auto first = row_of_sku_.emplace(folded_sku(*terms.sku), row).first->second; first != row)
            return problem_of(row, "sku", phrase("is also in row {}", "与第 {} 行重复", first));
        if (!terms.campaign) return std::nullopt;
        // A slip of the keys would make a second campaign, and that cannot be edited afterwards.
        const auto& first = campaigns_.emplace(folded_name(*terms.campaign), *terms.campaign).first->second;
        if (first == *terms.campaign) return std::nullopt;
        return problem_of(
            row, "campaign",
            phrase("is spelled {} in an earlier row", "在前面的行中写作 {}", quoted_cell(first)));
    }

    /// Names the column that gave the field, and what its cell says.
    [[nodiscard]] SheetProblem problem_of(std::size_t row, std::string_view field, Phrase cause) const {
        SheetProblem problem{row, std::string{field}, std::move(cause)};
        for (std::size_t at = 0; at < sources_.size(); ++at) {
            if (sources_[at].column->field != field) continue;
            problem.column = sources_[at].column->name;
            if (cells_[at].text.empty()) continue;
            problem.cause = about_cell(cells_[at], problem.cause);
            return problem;
        }
        if (problem.cause.text.starts_with("is required")) {
            problem.cause = phrase("{}; fill it in, or {}", "{}；请填写，或{}", problem.cause,
                                   technical("give " + options_.advise("skipWithout", problem.column),
                                             phrase("choose what an empty cell means for this field",
                                                    "为该字段选择空单元格的处理方式")));
        }
        return problem;
    }

    const Sheet& sheet_;
    const SheetOptions& options_;
    ColumnChoices choices_;
    const Stores& stores_;
    SheetContent& content_;
    std::vector<ColumnSource> sources_;
    CellReader cell_reader_;
    /// For each source: its cell in the current row, and its last filled one.
    std::vector<SheetCell> cells_;
    std::vector<SheetCell> filled_above_;
    std::map<std::string, std::size_t> row_of_sku_;
    std::map<std::string, std::string> campaigns_;
    /// By the name of the column that they lack.
    std::map<std::string_view, std::vector<std::size_t>> skipped_rows_;
    std::vector<std::size_t> hidden_rows_;
    std::vector<SheetProblem> problems_;
};

}  // namespace

const std::string& SheetContent::sample_title() const {
    const auto found = std::ranges::find_if(
        sales, [](const SheetSale& sale) { return shows_its_encoding(sale.voucher.terms.title); });
    return (found == sales.end() ? sales.front() : *found).voucher.terms.title;
}

SheetContent read_sales_from_sheet(std::string_view bytes, const SheetOptions& options, const Stores& stores,
                                   SheetOutline& outline) {
    const auto opened = open_sheet(bytes, options, outline);
    SheetContent content{
        .warnings = opened.warnings, .encoding = opened.encoding, .worksheet = opened.worksheet};
    for (const auto& row : opened.sheet.above_header) {
        if (row.at(0).text.starts_with("sep=")) continue;
        content.warnings.push_back(phrase("Row {} is above the names of the columns, and was ignored.",
                                          "第 {} 行位于列名上方，已忽略。", row.number));
    }
    SheetReader{opened.sheet, options, stores, content}.read();
    return content;
}

}  // namespace seckill::sales
