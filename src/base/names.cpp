#include "base/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace seckill {
namespace {

using NameWords = std::vector<std::string>;

/// In lower case and in the singular: `required` and `group` for `requiredGroups` and `REQUIRED_GROUP`.
NameWords words_of_name(std::string_view name) {
    NameWords words;
    unsigned char before = ' ';
    for (const unsigned char sign : name) {
        if (std::isalpha(sign) != 0) {
            if (std::isalpha(before) == 0 || (std::islower(before) != 0 && std::isupper(sign) != 0))
                words.emplace_back();
            words.back() += static_cast<char>(std::tolower(sign));
        }
        before = sign;
    }
    for (auto& word : words) {
        if (word.size() > 2 && word.ends_with('s')) word.pop_back();
    }
    return words;
}

/// The longer a word is, the more typos it can have and still be no other word.
bool is_typo_of(std::string_view typed, std::string_view word) {
    const std::size_t typos = word.size() >= 10 ? 2 : word.size() >= 4 ? 1 : 0;
    return typed.size() <= word.size() + typos && word.size() <= typed.size() + typos &&
           edit_distance(typed, word) <= typos;
}

/// As `qty` does `quantity`.
bool abbreviates(std::string_view typed, std::string_view word) {
    if (typed.size() < 3 || typed.front() != word.front()) return false;
    for (const char letter : word) {
        if (typed.starts_with(letter)) typed.remove_prefix(1);
    }
    return typed.empty();
}

/// So many names have these words that sharing one says nothing: `createTime` is no slip for `drawTime`.
bool is_common_word(const std::string& word) {
    constexpr std::array common{"id", "time", "value", "title", "sub", "max", "pay", "actual", "until"};
    return std::ranges::count(common, word) > 0;
}

enum class Likeness : std::uint8_t { none, shares_a_word, has_its_words, has_its_last_word, same_spelling };

Likeness likeness_of(const NameWords& typed, const NameWords& name) {
    const auto joined = [](const NameWords& words) {
        return std::accumulate(words.begin(), words.end(), std::string{});
    };
    if (is_typo_of(joined(typed), joined(name))) return Likeness::same_spelling;

    const auto stands_for = [](const std::string& word, const std::string& ours) {
        return is_typo_of(word, ours) || abbreviates(word, ours);
    };
    const auto is_in_name = [&](const std::string& word) {
        return std::ranges::any_of(name, [&](const auto& ours) { return stands_for(word, ours); });
    };
    const bool is_part =
        std::ranges::all_of(typed, is_in_name) && !std::ranges::all_of(typed, is_common_word);
    const bool goes_on = std::ranges::mismatch(typed, name).in2 == name.end();
    // The last word says what a name is of: `group` is `requiredGroup` sooner than `groupUntil`.
    if (is_part && typed.back() == name.back()) return Likeness::has_its_last_word;
    if (is_part || goes_on) return Likeness::has_its_words;

    const auto shares = [&](std::size_t at) { return typed[at] == name[at] && !is_common_word(name[at]); };
    const bool shares_one = typed.size() == 2 && name.size() == 2 && (shares(0) || shares(1));
    return shares_one ? Likeness::shares_a_word : Likeness::none;
}

}  // namespace

std::size_t edit_distance(std::string_view from, std::string_view to) {
    // The last three rows of the table of distances between the beginnings of the two.
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    auto above = row;
    auto two_above = row;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] =
                std::min({above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

std::optional<std::string_view> name_close_to(std::string_view typed,
                                              std::span<const std::string_view> names) {
    constexpr std::size_t longest_compared = 64;
    const auto words = words_of_name(typed.substr(0, longest_compared));
    std::optional<std::string_view> closest;
    auto best = Likeness::none;
    for (const auto name : names) {
        if (const auto likeness = likeness_of(words, words_of_name(name)); likeness > best) {
            best = likeness;
            closest = name;
        }
    }
    return closest;
}

}  // namespace seckill
