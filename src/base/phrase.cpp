#include "base/phrase.hpp"

namespace seckill {

Phrase verbatim(std::string_view text) {
    return phrase("{}", "{}", text);
}

Phrase technical(std::string text, Phrase in_console) {
    in_console.text = std::move(text);
    return in_console;
}

}  // namespace seckill
