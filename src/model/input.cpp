#include "model/input.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <boost/url/parse_query.hpp>

#include "base/names.hpp"
#include "base/text.hpp"

namespace seckill {
namespace {

namespace json = boost::json;

bool is_blank(const json::value& value) {
    return value.is_string() && trim(value.get_string()).empty();
}

std::optional<std::int64_t> whole_number_in(const json::value& value) {
    if (value.is_int64()) return value.get_int64();
    if (value.is_double()) {
        const double real = value.get_double();
        const bool exact = std::abs(real) < 0x1p53 && std::trunc(real) == real;
        return exact ? std::optional{static_cast<std::int64_t>(real)} : std::nullopt;
    }
    if (!value.is_string()) return std::nullopt;
    auto text = trim(value.get_string());
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    // As a spreadsheet writes a whole number.
    if (const auto dot = text.find('.'); dot != std::string_view::npos && text.substr(dot) == ".0")
        text = text.substr(0, dot);
    return parse_integer(text);
}

/// Jackson's [year, month, day, hour, minute, second] as text; empty if it is no such list.
std::string time_in_list(const json::array& parts) {
    if (parts.size() < 5 || parts.size() > 7 || !std::ranges::all_of(parts, &json::value::is_int64))
        return {};
    const auto part = [&](std::size_t at) { return at < parts.size() ? parts[at].get_int64() : 0; };
    return fmt::format("{:04}-{}-{} {}:{:02}:{:02}", part(0), part(1), part(2), part(3), part(4), part(5));
}

std::string time_as_text(const json::value& value) {
    if (value.is_string()) return std::string{value.get_string()};
    if (value.is_array()) return time_in_list(value.get_array());
    const auto milliseconds = whole_number_in(value);
    return milliseconds ? std::to_string(*milliseconds) : "";
}

/// Where the next character stands, as an editor counts.
std::string position_after(std::string_view text) {
    const auto line = text.substr(text.rfind('\n') + 1);
    return fmt::format("line {}, column {}", std::ranges::count(text, '\n') + 1,
                       count_characters(line).value_or(line.size()) + 1);
}

/// The same for `payWithin`, `pay_within` and `Pay Within`.
std::string bare_name(std::string_view field) {
    std::string bare;
    for (const unsigned char sign : field) {
        if (sign != '_' && sign != '-' && sign != ' ') bare += static_cast<char>(std::tolower(sign));
    }
    return bare;
}

}  // namespace

Input Input::from_body(std::string_view body) {
    if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
    if (!count_characters(body)) throw Invalid{"body", "is not UTF-8; save or send it in that encoding"};
    if (trim(body).empty()) throw Invalid{"body", "is empty; it must be a JSON object"};
    json::error_code error;
    json::parse_options options;
    options.max_depth = 32;
    std::array<unsigned char, 512> scratch;  // Spares a small body the parser's own allocations.
    json::parser parser{{}, options, scratch.data(), scratch.size()};
    const auto understood = body.substr(0, parser.write(body, error));
    if (error == json::error::too_deep) throw Invalid{"body", "is nested deeper than 32"};
    if (error)
        throw Invalid{
            "body", fmt::format("is not valid JSON: {} at {}", error.message(), position_after(understood))};
    auto value = parser.release();
    if (!value.is_object()) throw Invalid{"body", "must be a JSON object"};
    return Input{std::move(value.get_object())};
}

Input Input::from_query(std::string_view target) {
    json::object object;
    if (const auto question_mark = target.find('?'); question_mark != std::string_view::npos) {
        const auto parameters = boost::urls::parse_query(target.substr(question_mark + 1));
        if (!parameters) throw Invalid{"query", "is not properly percent-encoded"};
        boost::urls::encoding_opts as_a_form;
        as_a_form.space_as_plus = true;
        for (const auto& parameter : *parameters) {
            if (!parameter.value.empty()) {
                object[parameter.key.decode(as_a_form)] = parameter.value.decode(as_a_form);
            } else if (!parameter.key.empty()) {
                object.emplace(parameter.key.decode(as_a_form), nullptr);
            }
        }
    }
    return Input{std::move(object)};
}

bool Input::mentions(std::string_view field) const {
    known_.emplace(field);
    return object_.contains(field);
}

void Input::allow_only(std::span<const std::string_view> fields) const {
    for (const auto& member : object_) {
        if (std::ranges::find(fields, std::string_view{member.key()}) != fields.end()) continue;
        throw Invalid{printable(member.key(), 64),
                      fields.empty()
                          ? "cannot be set here, and nothing else can"
                          : fmt::format("cannot be set here; these can: {}", fmt::join(fields, ", "))};
    }
}

void Input::refuse_fields_of_body(std::span<const std::string_view> fields) const {
    for (const auto& member : object_) {
        if (const auto meant = name_close_to(member.key(), fields))
            throw Invalid{printable(member.key(), 64),
                          fmt::format("is not read from the query; send {} in a JSON body", *meant)};
    }
}

void Input::refuse_slips() const {
    std::vector<std::string_view> missed;
    for (const auto& field : known_) {
        const auto* const value = object_.if_contains(field);
        if (value == nullptr || value->is_null() || is_blank(*value)) missed.emplace_back(field);
    }
    if (missed.empty()) return;
    for (const auto& member : object_) {
        if (member.value().is_null() || known_.contains(std::string_view{member.key()})) continue;
        if (const auto meant = name_close_to(member.key(), missed))
            throw Invalid{printable(member.key(), 64), fmt::format("is unknown; did you mean {}?", *meant)};
    }
}

const json::value* Input::find(std::string_view field) const {
    known_.emplace(field);
    if (const auto* const value = object_.if_contains(field)) return value->is_null() ? nullptr : value;
    // Unknown fields are ignored, as in hmdp, but ignoring `pay_within` would lose what the sender meant.
    const auto wanted = bare_name(field);
    for (const auto& member : object_) {
        if (bare_name(member.key()) == wanted)
            throw Invalid{printable(member.key(), 64), fmt::format("must be spelled {}", field)};
    }
    return nullptr;
}

std::optional<std::int64_t> Input::integer(std::string_view field, std::int64_t least,
                                           std::int64_t most) const {
    const auto* const value = find(field);
    if (value == nullptr || is_blank(*value)) return std::nullopt;
    const auto number = whole_number_in(*value);
    if (!number || *number < least || *number > most)
        throw Invalid{field, fmt::format("must be a whole number from {} to {}", least, most)};
    return number;
}

std::optional<std::string> Input::text(std::string_view field, std::size_t most_characters) const {
    const auto* const value = find(field);
    if (value == nullptr) return std::nullopt;
    if (!value->is_string() && !value->is_int64() && !value->is_uint64())
        throw Invalid{field, "must be a string"};
    auto content = value->is_string() ? std::string{value->get_string()} : json::serialize(*value);
    const auto characters = count_characters(content);
    if (!characters) throw Invalid{field, "is not UTF-8"};
    if (*characters > most_characters)
        throw Invalid{field, fmt::format("has {} characters; the most is {}", *characters, most_characters)};
    return content;
}

std::string Input::filled_text(std::string_view field, std::size_t most_characters) const {
    auto content = required(text(field, most_characters), field);
    if (trim(content).empty()) throw Invalid{field, "must not be blank"};
    return content;
}

std::optional<Instant> Input::time(std::string_view field, const Zone& zone, DayEdge edge) const {
    const auto* const value = find(field);
    if (value == nullptr || is_blank(*value)) return std::nullopt;
    const auto instant = zone.parse(time_as_text(*value), edge);
    if (!instant) throw Invalid{field, instant.error()};
    return *instant;
}

std::optional<bool> Input::boolean(std::string_view field) const {
    const auto* const value = find(field);
    if (value == nullptr || is_blank(*value)) return std::nullopt;
    const auto word = value->is_string() ? std::string{trim(value->get_string())} : json::serialize(*value);
    const auto is = [&](std::string_view choice) { return equal_ignoring_case(word, choice); };
    if (std::ranges::any_of(std::array{"true", "yes", "1", "是"}, is)) return true;
    if (std::ranges::any_of(std::array{"false", "no", "0", "否"}, is)) return false;
    throw Invalid{field, "must be true or false"};
}

std::vector<std::string> Input::warnings() const {
    constexpr std::size_t most = 20;
    std::vector<std::string> sentences;
    for (const auto& member : object_) {
        if (known_.contains(std::string_view{member.key()}) || member.value().is_null() ||
            sentences.size() == most)
            continue;
        sentences.push_back(fmt::format(
            "{} was ignored{}.", printable(member.key(), 64),
            known_.empty() ? "" : fmt::format("; these are read here: {}", fmt::join(known_, ", "))));
    }
    return sentences;
}

std::string Input::canonical() const {
    std::map<std::string_view, const json::value*> sorted;
    for (const auto& member : object_) sorted[member.key()] = &member.value();
    json::object ordered;
    for (const auto& [field, value] : sorted) ordered[field] = *value;
    return json::serialize(ordered);
}

}  // namespace seckill
