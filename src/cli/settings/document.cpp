#include "cli/settings/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <iterator>

#include "cli/command.hpp"

namespace seckill::cli::config {
namespace {

namespace utf = boost::locale::utf;

template <class Unit>
std::string to_plain_utf8(std::basic_string_view<Unit> units) {
    constexpr utf::code_point byte_order_mark = 0xFEFF;
    constexpr utf::code_point dos_end_of_file = 0x1A;
    std::string text;
    for (auto next = units.begin(); next != units.end();) {
        const auto start = next;
        const utf::code_point character = utf::utf_traits<Unit>::decode(next, units.end());
        if (character == utf::illegal || character == utf::incomplete) {
            text += unreadable_character;
            next = start + 1;
        } else if (character == '\r') {
            if (next == units.end() || (*next != '\n' && *next != '\r')) text += '\n';
        } else if (character != byte_order_mark && (character != dos_end_of_file || next != units.end())) {
            utf::utf_traits<char>::encode(character, std::back_inserter(text));
        }
    }
    return text;
}

std::string decode(std::string_view bytes) {
    const bool may_be_wide = bytes.size() >= 2;
    const bool little_endian = may_be_wide && (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0');
    const bool big_endian = may_be_wide && (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0');
    if (!little_endian && !big_endian) return to_plain_utf8(bytes);

    std::u16string units;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const auto high = static_cast<unsigned char>(bytes[little_endian ? i + 1 : i]);
        const auto low = static_cast<unsigned char>(bytes[little_endian ? i : i + 1]);
        units += static_cast<char16_t>(high << 8 | low);
    }
    return to_plain_utf8(std::u16string_view{units});
}

/// toml++ counts lines and characters from 1.
std::size_t offset_of(std::string_view text, toml::source_position position) {
    std::size_t offset = 0;
    for (toml::source_index line = 1; line < position.line && offset < text.size(); ++line) {
        offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    }
    const auto* next = text.begin() + offset;
    for (toml::source_index column = 1; column < position.column && next != text.end(); ++column) {
        utf::utf_traits<char>::decode(next, text.end());
    }
    return static_cast<std::size_t>(next - text.begin());
}

/// In our own words, because those of toml++ quote the file, and so its passwords.
std::string_view explain(std::string_view description, std::string_view line) {
    const auto says = [&](std::string_view words) {
        return description.find(words) != std::string_view::npos;
    };
    const auto has = [&](std::string_view sign) { return line.find(sign) != std::string_view::npos; };
    if (says("redefine")) return "this key or section is there twice";
    if (has("“") || has("”") || has("‘") || has("’"))
        return "write straight quotes (\") in place of curly ones";
    if (has("＝") || has("\u3000") || has("\u00A0"))
        return "write plain signs and spaces, not wide or no-break ones";
    if (says("escape") || says("unicode scalar"))
        return "text with a backslash needs single quotes, as in 'a\\b'";
    if (says("parsing string")) return "the text lacks its closing quote";
    if (says("table header") || line.starts_with('[')) return "a section is written like [http]";
    if (says("array")) return "a list is written like [\"a\", \"b\"]";
    if (says("inline table")) return "an entry is written on one line, like {name = \"a\", token = \"b\"}";
    if (!has("=")) return "expected key = value, or a comment that starts with #";
    return "cannot read the value; text and durations need quotes, as in \"10s\", and comments start with #";
}

toml::table parse_text(std::string_view text, const std::filesystem::path& path) {
    // toml++ recurses once for each dot of a key, without a limit.
    constexpr std::ptrdiff_t most_dots = 4000;
    if (std::ranges::count(text, '.') > most_dots) {
        throw UsageError{
            fmt::format("{}: a settings file may have {} dots at most", path.string(), most_dots)};
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const toml::source_index number = error.source().begin.line;
        const std::string_view rest = text.substr(offset_of(text, {.line = number, .column = 1}));
        throw UsageError{fmt::format("{}:{}: {}", path.string(), number,
                                     explain(error.description(), rest.substr(0, rest.find('\n'))))};
    }
}

}  // namespace

toml::table parse_document(const SettingsFile& file) {
    if (file.bytes.size() > max_file_size) {
        throw UsageError{fmt::format("{}: a settings file may have {} KiB at most", file.path.string(),
                                     max_file_size / 1024)};
    }
    return parse_text(decode(file.bytes), file.path);
}

std::string with_text_value(const SettingsFile& file, std::string_view section, std::string_view key,
                            std::string_view value) {
    std::string text = decode(file.bytes);
    if (!text.ends_with('\n')) text += '\n';
    const toml::table document = parse_text(text, file.path);
    const std::string quoted = fmt::format("\"{}\"", value);

    if (const toml::node* old = document[section][key].node()) {
        const std::size_t begin = offset_of(text, old->source().begin);
        return text.replace(begin, offset_of(text, old->source().end) - begin, quoted);
    }
    const toml::node* table = document[section].node();
    if (table == nullptr) return text + fmt::format("\n[{}]\n{} = {}\n", section, key, quoted);

    const std::size_t header = offset_of(text, table->source().begin);
    if (text[header] != '[') {
        throw UsageError{fmt::format("{}: set {}.{} = {}", file.path.string(), section, key, quoted)};
    }
    return text.insert(text.find('\n', header) + 1, fmt::format("{} = {}\n", key, quoted));
}

}  // namespace seckill::cli::config
