#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/mysql/statement.hpp"

namespace seckill {

/// The columns and rows that insert many items. MySQL works for each value that it is sent, so a column that
/// has its default in every row is left out.
template <typename Item>
class Insertion {
public:
    explicit Insertion(std::span<const Item> items) : items_{items} {}

    /// `value_of` gives an item's value, or an empty optional for the column's default.
    template <typename ValueOf>
    void add_column(std::string_view name, ValueOf value_of) {
        const auto is_given = [&](const Item& item) { return holds_value(std::invoke(value_of, item)); };
        if (std::ranges::none_of(items_, is_given)) return;
        names_.text.append(names_.text.empty() ? "" : ", ").append(name);
        writers_.emplace_back([value_of](std::string& out, const Item& item) {
            if (const auto& value = std::invoke(value_of, item); holds_value(value)) {
                detail::write(out, value);
            } else {
                out += "DEFAULT";
            }
        });
    }

    [[nodiscard]] const Sql& columns() const { return names_; }

    [[nodiscard]] Sql rows() const {
        Sql rows;
        for (const auto& item : items_) {
            rows.text += rows.text.empty() ? "(" : ",(";
            for (const auto& write : writers_) {
                write(rows.text, item);
                rows.text += ',';
            }
            rows.text.back() = ')';
        }
        return rows;
    }

private:
    static bool holds_value(const auto& value) {
        if constexpr (requires { value.has_value(); }) return value.has_value();
        return true;
    }

    std::span<const Item> items_;
    Sql names_;
    std::vector<std::function<void(std::string&, const Item&)>> writers_;
};

}  // namespace seckill
