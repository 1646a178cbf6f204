#include "carry/mentions.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>

#include <boost/json/serialize.hpp>

namespace seckill::carry {
namespace {

constexpr std::size_t shortest_unmistakable = 7;

bool is_part_of_word(char sign) {
    return std::isalnum(static_cast<unsigned char>(sign)) != 0;
}

/// Only where it is a whole word, and `may_follow` what comes before it.
void replace_word(std::string& text, const std::string& word, const std::string& replacement,
                  const std::function<bool(std::string_view)>& may_follow) {
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        const auto before = std::string_view{text}.substr(0, at);
        const auto end = at + word.size();
        const bool is_whole = (before.empty() || !is_part_of_word(before.back())) &&
                              (end == text.size() || !is_part_of_word(text[end]));
        if (!is_whole || !may_follow(before)) continue;
        text.replace(at, word.size(), replacement);
        at += replacement.size() - 1;
    }
}

/// `"userId":`, an order's id in a list, or the state of an entry.
bool leads_to_buyer(std::string_view before) {
    constexpr std::size_t digits_of_order_id = 17;
    const auto without = [&](std::string_view signs) {
        return before.substr(0, before.find_last_not_of(signs) + 1);
    };
    const auto field = without("\": \t");
    const auto listed = without("\", ");
    const auto before_digits = listed.substr(0, listed.find_last_not_of("0123456789") + 1);
    const auto opening = before_digits.substr(0, before_digits.find_last_not_of("\" ") + 1);
    const bool follows_order = before.ends_with('"') && opening.ends_with('[') &&
                               listed.size() - before_digits.size() >= digits_of_order_id;
    const bool follows_state =
        before.size() >= 3 && before.ends_with(' ') && !is_part_of_word(before[before.size() - 3]) &&
        std::string_view{"woelx"}.find(before[before.size() - 2]) != std::string_view::npos;
    return field.ends_with("userId") || follows_order || follows_state;
}

/// A price or another figure of somebody else's order can be as long as an id.
bool leads_to_no_figure(std::string_view before) {
    const auto field = before.substr(0, before.find_last_not_of("\": \t") + 1);
    const auto names_figure = [&](std::string_view name) { return field.ends_with(name); };
    const bool follows_quantity = before.size() >= 2 && before.ends_with(' ') &&
                                  std::isdigit(static_cast<unsigned char>(before[before.size() - 2])) != 0;
    return !follows_quantity &&
           std::ranges::none_of(std::array{"price", "voucherId", "generation", "lastChange", "skuNumber"},
                                names_figure);
}

}  // namespace

std::string with_buyer_renamed(std::string message, const Buyer& buyer, BuyerId alias) {
    const auto anything = [](std::string_view) { return true; };
    const auto id = std::to_string(number(buyer.id));
    const auto new_id = std::to_string(number(alias));
    replace_word(message, id, new_id,
                 id.size() < shortest_unmistakable ? leads_to_buyer
                 : buyer.subject.empty()           ? leads_to_no_figure
                                                   : +anything);
    if (buyer.subject.empty()) return message;

    replace_word(message, pack_subject(buyer.subject), pack_subject(""), anything);
    if (buyer.subject.size() < shortest_unmistakable) return message;
    const auto quoted = boost::json::serialize(boost::json::string_view{buyer.subject});
    for (const auto& spelling : {buyer.subject, quoted.substr(1, quoted.size() - 2), to_hex(buyer.subject)})
        replace_word(message, spelling, new_id, anything);
    return message;
}

}  // namespace seckill::carry
