#include "settings/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <unicode/utf8.h>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "settings/usage_error.hpp"

namespace seckill::config {
namespace {

/// A file is UTF-8 unless its byte order mark says otherwise.
std::string decode(const SettingsFile& file) {
    auto text = to_utf8(file.bytes);
    if (text.find('\0') != std::string::npos)
        throw UsageError{fmt::format("{}: the file has a zero byte; save it as UTF-8", file.path.string())};
    boost::erase_all(text, "\uFEFF");  // Files that were joined keep their byte order marks.
    while (boost::contains(text, "\r\n")) boost::replace_all(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    if (text.ends_with('\x1A')) text.pop_back();  // The end of a file in DOS.
    return text;
}

/// toml++ counts lines and characters from 1.
std::size_t offset_of(std::string_view text, toml::source_position position) {
    std::size_t offset = 0;
    for (toml::source_index line = 1; line < position.line && offset < text.size(); ++line) {
        offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    }
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions)
    U8_FWD_N(text.data(), offset, text.size(), static_cast<int>(position.column) - 1);
    return offset;
}

/// In our own words, because those of toml++ quote the file, and so its passwords.
std::string_view advice_for(std::string_view line) {
    if (line.starts_with('[')) return "a section is written like [http], and must not be there twice";
    return "cannot read the value; text and durations need quotes, as in key = \"10s\". Write plain signs "
           "and spaces, "
           "straight quotes, single ones around a backslash, and # before a comment. No key may be there "
           "twice";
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
        throw UsageError{
            fmt::format("{}:{}: {}", path.string(), number, advice_for(rest.substr(0, rest.find('\n'))))};
    }
}

}  // namespace

toml::table parse_document(const SettingsFile& file) {
    if (file.bytes.size() > max_file_size) {
        throw UsageError{fmt::format("{}: a settings file may have {} KiB at most", file.path.string(),
                                     max_file_size / 1024)};
    }
    return parse_text(decode(file), file.path);
}

std::string with_text_value(const SettingsFile& file, std::string_view section, std::string_view key,
                            std::string_view value) {
    std::string text = decode(file);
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

}  // namespace seckill::config
