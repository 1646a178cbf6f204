#include "sales/import/header.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/names.hpp"
#include "model/terms.hpp"
#include "sales/import/wording.hpp"

namespace seckill::sales {
namespace {

class HeaderReader {
public:
    HeaderReader(const Sheet& sheet, const SheetOptions& options)
        : sheet_{sheet}, options_{options}, choices_{options}, names_{sheet.header.cells} {}

    std::vector<ColumnSource> read(std::vector<Phrase>& warnings) {
        for (std::size_t at = 0; at < names_.size(); ++at) add_by_its_name(at);
        for (const auto& [column, names] : choices_.renamed) {
            if (!names.empty()) sources_.push_back(source_named(column, names));
        }
        for (const auto& [column, value] : choices_.set)
            sources_.push_back({.column = column, .value = value});
        refuse_terms_of_campaigns();
        require_columns();
        refuse_slips();
        refuse_rivals("payValue", {"价", "價"});
        refuse_rivals("stock", {"库存", "庫存", "数量", "數量"});
        warn_of_ignored_columns(warnings);
        return std::move(sources_);
    }

private:
    [[noreturn]] void refuse(std::string column, Phrase cause) const {
        throw BadSheet{{sheet_.header.number, std::move(column), std::move(cause)}};
    }

    void add_by_its_name(std::size_t at) {
        const auto* const column = column_by_name(names_, at);
        if (column == nullptr || choices_.decides(column->field)) return;
        if (std::ranges::count(sources_, column, &ColumnSource::column) > 0) {
            refuse(column_letter(at),
                   phrase("is the second column for {}; remove one, or {}",
                          "是{}的第二列；请删除其中一列，否则{}", field_named(column->name),
                          options_.advise_choosing(column->name, names_[at].text)));
        }
        sources_.push_back({.column = column, .positions = {at}});
    }

    [[nodiscard]] std::optional<std::size_t> position_of(std::string_view name) const {
        const auto wanted = folded_name(name);
        std::optional<std::size_t> found;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (wanted.empty() || folded_name(names_[at].text) != wanted) continue;
            if (found) {
                refuse(column_letter(at),
                       phrase("is the second column named {}", "是第二个名为 {} 的列", quoted_cell(name)));
            }
            found = at;
        }
        return found;
    }

    [[nodiscard]] ColumnSource source_named(const SheetColumn* column, std::string_view names) const {
        if (const auto whole = position_of(names)) return {.column = column, .positions = {*whole}};
        ColumnSource source{.column = column, .joins = names.find('|') == std::string_view::npos};
        for (const auto name : split_column_names(names, source.joins ? '+' : '|')) {
            const auto at = position_of(name);
            if (!at) {
                refuse("", phrase("there is no column {} to take {} from{}", "没有名为 {} 的列可用作{}{}",
                                  quoted_cell(name), field_named(column->name), unknown_names()));
            }
            if (std::ranges::count(source.positions, *at) == 0) source.positions.push_back(*at);
        }
        // Stocks of 1 and 200 must not become `1 200`.
        if (source.joins && column->kind != CellKind::text) {
            refuse("",
                   phrase("only texts can be joined{}, and {} is none", "只有文本才能拼接{}，而{}不是文本",
                          technical(" with +"), field_named(column->name)));
        }
        return source;
    }

    [[nodiscard]] bool is_read(std::size_t at) const {
        return std::ranges::any_of(
            sources_, [&](const auto& source) { return std::ranges::count(source.positions, at) > 0; });
    }

    [[nodiscard]] bool is_unknown(std::size_t at) const {
        return !is_read(at) && !names_[at].text.empty() && column_named(names_[at].text) == nullptr;
    }

    [[nodiscard]] bool is_filled(std::size_t at) const {
        return std::ranges::any_of(sheet_.rows, [&](const auto& row) { return !row.at(at).text.empty(); });
    }

    [[nodiscard]] bool has_source(std::string_view field) const {
        return std::ranges::any_of(sources_, [&](const auto& each) { return each.column->field == field; });
    }

    [[nodiscard]] bool has_filled_source(std::string_view field) const {
        return std::ranges::any_of(sources_, [&](const ColumnSource& source) {
            const auto fills = [&](const SheetRow& row) { return !source.cell_in(row).text.empty(); };
            return source.column->field == field && std::ranges::any_of(sheet_.rows, fills);
        });
    }

    /// The end of a message, or nothing. The console lists the columns by itself.
    [[nodiscard]] Phrase unknown_names() const {
        std::string list;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (is_unknown(at)) list += (list.empty() ? "" : ", ") + quoted_cell(names_[at].text);
        }
        return technical(list.empty() ? "" : "; these are unknown: " + list);
    }

    [[nodiscard]] std::string why_ignored(std::size_t at) const {
        const auto& name = names_[at].text;
        if (name.empty()) return fmt::format("Column {} has no name, and was ignored.", column_letter(at));
        const auto* const column = column_named(name);
        return fmt::format("Column {}, {}, {}, and was ignored.", column_letter(at), quoted_cell(name),
                           column == nullptr ? "is no field of a sale"
                                             : fmt::format("is not where {} comes from", column->name));
    }

    /// An export has dozens, so the console gets them in one sentence, with the last of the warnings.
    void warn_of_ignored_columns(std::vector<Phrase>& warnings) const {
        std::vector<std::string> ignored;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (is_read(at) || (names_[at].text.empty() && !is_filled(at))) continue;
            warnings.push_back(technical(why_ignored(at)));
            ignored.push_back(names_[at].text.empty() ? column_letter(at) : quoted_cell(names_[at].text));
        }
        if (ignored.empty()) return;
        warnings.back() =
            technical(warnings.back().text, phrase("These columns were ignored: {}.", "以下各列已忽略：{}。",
                                                   fmt::to_string(fmt::join(ignored, ", "))));
    }

    /// To ignore these would sell a campaign without its limits.
    void refuse_terms_of_campaigns() const {
        if (!has_filled_source("campaign")) return;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            const auto name = folded_name(names_[at].text);
            if ((name == "capacity" || name == "maxunits") && !is_read(at) && is_filled(at))
                refuse(column_letter(at),
                       phrase("belongs to a campaign; set it {}, and remove the column",
                              "属于系列的设置；请{}设置，并删除此列",
                              technical("with `seckill campaign set`",
                                        phrase("on the campaign's page", "在系列页面中"))));
        }
    }

    void require_columns() const {
        std::vector<std::string_view> missing;
        const auto require = [&](std::string_view field, std::string_view name) {
            if (!has_source(field) && std::ranges::count(missing, name) == 0) missing.push_back(name);
        };
        require("sku", "sku");
        require("stock", "stock");
        for (const auto& field : sale_fields()) {
            if (field.required && field.name != "actualValue")
                require(field.name, field.name == "payValue" ? "price" : field.name);
        }
        for (const auto* column : choices_.fill_down) require(column->field, column->name);
        for (const auto* column : choices_.skip_without) require(column->field, column->name);
        if (missing.empty()) return;

        const auto advice = technical(
            fmt::format("Name a column with {}, or give all rows one value with {}",
                        options_.advise("column", fmt::format("{}=NAME", missing.front())),
                        options_.advise("set", fmt::format("{}=VALUE", missing.back()))),
            phrase("Choose a column, or one value for all rows", "请选择一列，或为所有行填写统一的值"));
        refuse("", phrase("there is no column for {}{}. {}", "没有对应{}的列{}。{}", fields_named(missing),
                          unknown_names(), advice));
    }

    /// Sheets have many prices and stocks, under more Chinese names than we can know. Ours may well be the
    /// regular price or the whole warehouse, so beside another the person must choose.
    void refuse_rivals(std::string_view field, std::initializer_list<std::string_view> words) const {
        const auto source =
            std::ranges::find(sources_, field, [](const auto& each) { return each.column->field; });
        if (source == sources_.end() || choices_.decides(field)) return;
        const auto& chosen = names_[source->positions.front()].text;
        if (column_with_own_name(chosen) != nullptr) return;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            const auto& name = names_[at].text;
            const auto is_in_name = [&](std::string_view word) {
                return name.find(word) != std::string::npos;
            };
            if (!is_unknown(at) || !is_filled(at) || std::ranges::none_of(words, is_in_name)) continue;
            const auto ours = source->column->name;
            refuse(column_letter(at),
                   phrase("{} may be the {} too; {}", "{} 也可能是{}；{}", quoted_cell(name),
                          field_named(ours), options_.advise_choosing(ours, chosen)));
        }
    }

    /// To ignore a column that was meant as one of ours would create the sales without its rule.
    void refuse_slips() const {
        std::vector<std::string_view> missed;
        for (const auto& [folded, column] : known_columns()) {
            if (!choices_.decides(column.field) && !has_filled_source(column.field))
                missed.push_back(column.name);
        }
        std::vector<SheetProblem> slips;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (!is_unknown(at) || !is_filled(at)) continue;
            const auto& name = names_[at].text;
            if (const auto meant = name_close_to(name, missed)) {
                const auto use_it =
                    technical("give " + options_.advise("column", fmt::format("{}={}", *meant, name)),
                              phrase("choose it for that field", "为该字段选择此列"));
                slips.push_back(
                    {sheet_.header.number, column_letter(at),
                     phrase("{} is unknown; did you mean {}? Then rename it, or {}. If not, remove it, or {}",
                            "无法识别 {}；是指{}吗？如果是，请修改列名，或{}。如果不是，请删除此列，否则{}",
                            quoted_cell(name), field_named(*meant), use_it,
                            options_.advise_no_column(*meant))});
            }
        }
        if (!slips.empty()) throw BadSheet{slips};
    }

    const Sheet& sheet_;
    const SheetOptions& options_;
    ColumnChoices choices_;
    const std::vector<SheetCell>& names_;
    std::vector<ColumnSource> sources_;
};

}  // namespace

SheetCell ColumnSource::cell_in(const SheetRow& row) const {
    if (positions.empty()) return {value, CellType::option};
    SheetCell joined;
    for (const auto at : positions) {
        const auto& cell = row.at(at);
        if (cell.text.empty()) continue;
        const bool is_unusable = cell.type == CellType::error || cell.type == CellType::not_calculated;
        if (!joins || is_unusable || has_lost_digits(cell.text)) return cell;
        joined.text += (joined.text.empty() ? "" : " ") + cell.text;
    }
    return joined;
}

const SheetColumn* column_by_name(const std::vector<SheetCell>& names, std::size_t at) {
    const auto* const column = column_named(names[at].text);
    if (column == nullptr) return nullptr;
    // A column with our own name goes before one with a Chinese name.
    const auto has_own_name = [&](const SheetCell& other) {
        const auto* const own = column_with_own_name(other.text);
        return own != nullptr && own->field == column->field;
    };
    return has_own_name(names[at]) || std::ranges::none_of(names, has_own_name) ? column : nullptr;
}

std::vector<ColumnSource> read_header(const Sheet& sheet, const SheetOptions& options,
                                      std::vector<Phrase>& warnings) {
    return HeaderReader{sheet, options}.read(warnings);
}

}  // namespace seckill::sales
