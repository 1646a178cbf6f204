#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <fmt/core.h>

namespace seckill {

/// Something that the service tells an operator, wherever they read it. Make one with `phrase`, which does
/// not compile without both languages.
struct Phrase {
    Phrase() = default;
    Phrase(std::string for_commands, std::string in_english, std::string in_chinese)
        : text{std::move(for_commands)}, english{std::move(in_english)}, chinese{std::move(in_chinese)} {}

    /// For the command line, the log and callers of the API. It may name flags, parameters and JSON fields.
    std::string text;
    /// For the console, which has none of those.
    std::string english;
    std::string chinese;
};

namespace phrase_detail {

template <typename T>
using Blank = std::conditional_t<std::same_as<T, Phrase>, const std::string&, const T&>;

template <typename T>
Blank<T> worded(const T& blank, [[maybe_unused]] std::string Phrase::* wording) {
    if constexpr (std::same_as<T, Phrase>) {
        return blank.*wording;
    } else {
        return blank;  // NOLINT(bugprone-return-const-ref-from-parameter): it is formatted at once.
    }
}

}  // namespace phrase_detail

/// `phrase("{} orders", "{} 个订单", count)`. A blank may be another phrase.
template <typename... Blanks>
Phrase phrase(fmt::format_string<phrase_detail::Blank<Blanks>...> english,
              fmt::format_string<phrase_detail::Blank<Blanks>...> chinese, const Blanks&... blanks) {
    const auto fill = [&](fmt::string_view pattern, [[maybe_unused]] std::string Phrase::* wording) {
        return fmt::vformat(pattern, fmt::make_format_args(phrase_detail::worded(blanks, wording)...));
    };
    return {fill(english, &Phrase::text), fill(english, &Phrase::english), fill(chinese, &Phrase::chinese)};
}

/// What has no language, like a version, or what a server said.
Phrase verbatim(std::string_view text);

/// Words that only a command or a caller of the API can use, and what the console says in their place.
Phrase technical(std::string text, Phrase in_console = {});

}  // namespace seckill
