#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.hpp"

namespace seckill {

/// The most units in one order.
inline constexpr std::int64_t max_quantity = 100;

/// What the shop decides about a sale. An ordinary voucher has only the part that lives in `tb_voucher`.
struct Terms {
    static constexpr std::int64_t listed = 1;
    static constexpr std::int64_t delisted = 2;

    std::optional<std::int64_t> shop;
    std::string title;
    std::optional<std::string> sub_title;
    std::optional<std::string> rules;
    std::int64_t pay_value = 0;
    std::int64_t actual_value = 0;
    std::int64_t type = 0;
    std::int64_t status = listed;
    /// A sale is open from `begin` until just before `end`.
    Instant begin;
    Instant end;
    std::optional<std::chrono::seconds> pay_within;
    bool paused = false;
    bool called_off = false;
    std::optional<std::string> sku;

    // The rules. docs/sales.md and docs/fair.md say what each means.
    std::int64_t max_quantity = 1;
    std::optional<std::string> campaign;
    std::optional<std::string> required_group;
    std::optional<Instant> group_until;
    bool may_rebuy = true;
    bool wait_list = false;
    std::optional<Instant> draw_time;

    // Those of its campaign; see campaign.hpp.
    std::optional<std::int64_t> capacity;
    std::optional<std::int64_t> max_units;

    [[nodiscard]] bool has_ended(Instant now) const { return called_off || now >= end; }
    /// The group that a buyer must be in at that time.
    [[nodiscard]] std::optional<std::string> group_at(Instant now) const {
        return group_until && now >= *group_until ? std::nullopt : required_group;
    }
};

/// `tb_voucher` and `tb_seckill_voucher`, which are hmdp's, `seckill_sale` and `seckill_campaign`.
enum class Table : std::uint8_t { voucher, hmdp_sale, own_sale, campaign };

/// Declares one member of `Terms`. JSON, PATCH, the flags, the rows and Redis's hash all follow this.
struct Field {
    template <typename... Types>
    using MemberOf = std::variant<Types Terms::*...>;

    MemberOf<bool, std::int64_t, std::optional<std::int64_t>, std::string, std::optional<std::string>,
             Instant, std::optional<Instant>, std::optional<std::chrono::seconds>>
        member;
    /// In JSON; empty if it is neither read nor shown there.
    std::string_view name;
    Table table = Table::own_sale;
    std::string_view column;
    /// Its name in the sale's hash, if scripts need it.
    std::string_view in_redis;
    /// The bounds of a number, of a duration's seconds, or of a text's characters.
    std::int64_t least = 0;
    std::int64_t most = std::numeric_limits<std::int64_t>::max();
    bool required = false;
    bool editable = false;
    bool shown_to_buyers = true;
    /// Any value but its default is a rule, which the Java app and release 0.1.0 would ignore.
    bool is_rule = false;
    /// A text that names something: spaces around it are dropped, and a blank one is none.
    bool is_name = false;
    /// A date without a time means the end of that day.
    bool ends_day = false;
    /// Of `sale create` and `sale edit`.
    std::string_view flag;
    std::string_view help;

    /// Calls `use` with this member of each of `terms`.
    decltype(auto) visit(const auto& use, auto&... terms) const {
        return std::visit([&](auto which) { return use(terms.*which...); }, member);
    }
    [[nodiscard]] bool differs(const Terms& left, const Terms& right) const;
    void copy(const Terms& from, Terms& to) const;
};

std::span<const Field> sale_fields();
const Field& field_with_column(std::string_view column);

/// The fields that scripts need.
const std::vector<const Field*>& fields_in_redis();
bool same_in_redis(const Terms& left, const Terms& right);

/// The first field that holds a rule, or null.
const Field* first_rule(const Terms& terms);

/// An edit changes only the fields that it names.
struct Edit {
    std::vector<const Field*> fields;
    Terms values;
};

Edit pause_edit(bool paused);

/// Throws `Invalid` unless the sale ends after it begins, at times that MySQL can hold.
void check_window(const Terms& terms);
/// Throws `Invalid` unless the rules fit the other terms.
void check_rules(const Terms& terms);

}  // namespace seckill
