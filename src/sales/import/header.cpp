#include "sales/import/header.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/names.hpp"
#include "model/terms.hpp"

namespace seckill::sales {
namespace {

class HeaderReader {
public:
    HeaderReader(const Sheet& sheet, const SheetOptions& options)
        : sheet_{sheet}, options_{options}, choices_{options}, names_{sheet.header.cells} {}

    std::vector<ColumnSource> read(std::vector<std::string>& warnings) {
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
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (!is_read(at) && (!names_[at].text.empty() || is_filled(at)))
                warnings.push_back(why_ignored(at));
        }
        return std::move(sources_);
    }

private:
    [[noreturn]] void refuse(std::string column, std::string cause) const {
        throw BadSheet{{sheet_.header.number, std::move(column), std::move(cause)}};
    }

    void add_by_its_name(std::size_t at) {
        const auto& name = names_[at].text;
        const auto* const column = column_named(name);
        if (column == nullptr || choices_.decides(column->field)) return;
        // A column with our own name goes before one with a Chinese name.
        const auto has_own_name = [&](const SheetCell& other) {
            const auto* const own = column_with_own_name(other.text);
            return own != nullptr && own->field == column->field;
        };
        if (!has_own_name(names_[at]) && std::ranges::any_of(names_, has_own_name)) return;
        if (std::ranges::count(sources_, column, &ColumnSource::column) > 0) {
            refuse(column_letter(at),
                   fmt::format("is the second column for {}; remove one, or choose, like {}", column->name,
                               options_.advise("column", fmt::format("{}={}", column->name, name))));
        }
        sources_.push_back({.column = column, .positions = {at}});
    }

    [[nodiscard]] std::optional<std::size_t> position_of(std::string_view name) const {
        const auto wanted = folded_name(name);
        std::optional<std::size_t> found;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (wanted.empty() || folded_name(names_[at].text) != wanted) continue;
            if (found) refuse(column_letter(at), "is the second column named " + quoted_cell(name));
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
                refuse("", fmt::format("there is no column {} to take {} from{}", quoted_cell(name),
                                       column->name, unknown_names()));
            }
            if (std::ranges::count(source.positions, *at) == 0) source.positions.push_back(*at);
        }
        // Stocks of 1 and 200 must not become `1 200`.
        if (source.joins && column->kind != CellKind::text)
            refuse("", fmt::format("only texts can be joined with +, and {} is none", column->name));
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

    /// The end of a message, or nothing.
    [[nodiscard]] std::string unknown_names() const {
        std::string list;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            if (is_unknown(at)) list += (list.empty() ? "" : ", ") + quoted_cell(names_[at].text);
        }
        return list.empty() ? "" : "; these are unknown: " + list;
    }

    [[nodiscard]] std::string why_ignored(std::size_t at) const {
        const auto& name = names_[at].text;
        if (name.empty()) return fmt::format("Column {} has no name, and was ignored.", column_letter(at));
        const auto* const column = column_named(name);
        return fmt::format("Column {}, {}, {}, and was ignored.", column_letter(at), quoted_cell(name),
                           column == nullptr ? "is no field of a sale"
                                             : fmt::format("is not where {} comes from", column->name));
    }

    /// To ignore these would sell a campaign without its limits.
    void refuse_terms_of_campaigns() const {
        if (!has_filled_source("campaign")) return;
        for (std::size_t at = 0; at < names_.size(); ++at) {
            const auto name = folded_name(names_[at].text);
            if ((name == "capacity" || name == "maxunits") && !is_read(at) && is_filled(at))
                refuse(column_letter(at),
                       "belongs to a campaign; set it with `seckill campaign set`, and remove the column");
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
        const auto cause =
            fmt::format("there is no column for {}{}", fmt::join(missing, ", "), unknown_names());
        refuse("", fmt::format("{}. Name a column with {}, or give all rows one value with {}", cause,
                               options_.advise("column", fmt::format("{}=NAME", missing.front())),
                               options_.advise("set", fmt::format("{}=VALUE", missing.back()))));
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
                   fmt::format("{} may be the {} too; choose, like {}", quoted_cell(name), ours,
                               options_.advise("column", fmt::format("{}={}", ours, chosen))));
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
                slips.push_back({sheet_.header.number, column_letter(at),
                                 fmt::format("{} is unknown; did you mean {}? Then rename it, or give {}. If "
                                             "not, remove it, or give {}",
                                             quoted_cell(name), *meant,
                                             options_.advise("column", fmt::format("{}={}", *meant, name)),
                                             options_.advise("column", fmt::format("{}=", *meant)))});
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

std::vector<ColumnSource> read_header(const Sheet& sheet, const SheetOptions& options,
                                      std::vector<std::string>& warnings) {
    return HeaderReader{sheet, options}.read(warnings);
}

}  // namespace seckill::sales
