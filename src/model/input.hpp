#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "base/time.hpp"
#include "model/denial.hpp"

namespace seckill {

/// Named input from a body, a query or the command line. What is absent or null reads as nothing; what is
/// wrong throws `Invalid`, naming the field.
class Input {
public:
    static constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();

    explicit Input(boost::json::object object) : object_{std::move(object)} {}
    static Input from_body(std::string_view body);
    /// From what follows the `?` of a request's target. An empty value is null.
    static Input from_query(std::string_view target);

    void set(std::string_view field, boost::json::value value) { object_[field] = std::move(value); }

    /// Also when it is null.
    [[nodiscard]] bool mentions(std::string_view field) const;
    /// Refuses every other field, even one that is null.
    void allow_only(std::span<const std::string_view> fields) const;
    /// Refuses a field that is one of these, or close to one, as belonging in the body.
    void refuse_fields_of_body(std::span<const std::string_view> fields) const;
    /// After reading: refuses a field that nobody asked for, if its name is close to one that was missed.
    void refuse_slips() const;

    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view field, std::int64_t least,
                                                      std::int64_t most = any) const;
    [[nodiscard]] std::optional<std::string> text(std::string_view field, std::size_t most_characters) const;
    /// A text that must be there and not blank.
    [[nodiscard]] std::string filled_text(std::string_view field, std::size_t most_characters) const;
    [[nodiscard]] std::optional<Instant> time(std::string_view field, const Zone& zone,
                                              DayEdge edge = DayEdge::start) const;

    template <Id T>
    [[nodiscard]] std::optional<T> id(std::string_view field) const {
        const auto value = integer(field, 0);
        return value ? std::optional{T{*value}} : std::nullopt;
    }

    [[nodiscard]] std::optional<bool> boolean(std::string_view field) const;
    /// Null if it is absent or null.
    [[nodiscard]] const boost::json::value* find(std::string_view field) const;

    /// A sentence for each field that nobody asked for.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// The same for the same fields in any order or spacing.
    [[nodiscard]] std::string canonical() const;

private:
    boost::json::object object_;
    /// The fields that were asked for.
    mutable std::set<std::string, std::less<>> known_;
};

template <typename T>
T required(std::optional<T> value, std::string_view field) {
    if (!value) throw Invalid{field, "is required"};
    return std::move(*value);
}

}  // namespace seckill
