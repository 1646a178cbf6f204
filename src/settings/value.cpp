#include "settings/value.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "settings/document.hpp"
#include "settings/duration.hpp"
#include "settings/usage_error.hpp"
#include "settings/words.hpp"

namespace seckill::config {
namespace {

/// 32 for IPv4, 128 for IPv6, 0 for anything else.
int address_bits(const std::string& address) {
    in6_addr parsed{};
    if (inet_pton(AF_INET, address.c_str(), &parsed) == 1) return 32;
    return inet_pton(AF_INET6, address.c_str(), &parsed) == 1 ? 128 : 0;
}

bool is_address_range(const std::string& range) {
    const std::size_t slash = range.find('/');
    const int bits = address_bits(range.substr(0, slash));
    if (bits == 0 || slash == std::string::npos) return bits != 0;
    const std::string prefix = range.substr(slash + 1);
    return prefix.find_first_not_of("0123456789") == std::string::npos &&
           parse_whole_number(prefix).value_or(bits + 1) <= bits;
}

/// Today's manual prints only placeholders that are too short to pass, but copies of earlier ones are about.
/// The command that makes a secret, and `${VARIABLE}`, stay as they are where no shell reads them.
bool is_public_knowledge(std::string_view secret) {
    return secret == "at-least-16-characters" || secret == "another-16-characters" ||
           secret.find("openssl rand") != std::string_view::npos || secret.starts_with("${");
}

}  // namespace

std::string Value::text() const {
    if (!node_->is_string()) refuse("must be text in quotes");
    const std::string_view text = trim(node_->as_string()->get());
    if (text.find(unreadable_character) != std::string_view::npos)
        refuse("is not UTF-8; save the file as UTF-8");
    if (std::ranges::any_of(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; })) {
        refuse("has a control character; text with a backslash needs single quotes");
    }
    return std::string{text};
}

std::string Value::one_of(std::initializer_list<std::string_view> choices) const {
    const std::string wanted = node_->is_string() ? lowercase_word(text()) : "";
    for (const std::string_view choice : choices) {
        if (lowercase_word(choice) == wanted) return std::string{choice};
    }
    refuse(fmt::format("must be \"{}\"", fmt::join(choices, "\" or \"")));
}

std::string Value::path() const {
    const std::string name = text();
    return name.empty() ? name : (origin_->file.parent_path() / name).string();
}

std::string Value::secret() const {
    std::string secret = text();
    if (is_public_knowledge(secret)) {
        refuse(
            "is an example, a command or a variable's name, which anyone can guess; run `openssl rand -hex "
            "16`, and use what it prints");
    }
    return secret;
}

std::string Value::token() const {
    constexpr std::size_t shortest = 16;
    constexpr std::size_t longest = 1024;
    std::string token = secret();
    if (token.size() < shortest || token.size() > longest) {
        refuse(
            fmt::format("must have at least {} characters and at most {}; `openssl rand -hex 16` makes one",
                        shortest, longest));
    }
    if (!std::ranges::all_of(token, [](unsigned char byte) { return std::isprint(byte) != 0; })) {
        refuse("must be ASCII, as it is sent in a header");
    }
    return token;
}

bool Value::boolean() const {
    if (const auto value = node_->value<bool>(); value && node_->is_boolean()) return *value;
    const std::string word = node_->is_string() ? lowercase_word(text()) : "";
    if (word == "true" || word == "1" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "0" || word == "no" || word == "off") return false;
    refuse("must be true or false");
}

int Value::whole_number(int least, int most) const {
    const auto number = node_->is_string() ? parse_whole_number(text()) : node_->value_exact<std::int64_t>();
    if (!number || *number < least || *number > most) {
        refuse(fmt::format("must be a whole number from {} to {}", least, most));
    }
    return static_cast<int>(*number);
}

std::optional<int> Value::whole_number_or_auto(int least, int most) const try {
    if (node_->is_string() && text() == "auto") return std::nullopt;
    return whole_number(least, most);
} catch (const UsageError&) {
    refuse(fmt::format(R"(must be "auto" or a whole number from {} to {})", least, most));
}

double Value::rate() const {
    constexpr double slowest = 0.001;
    constexpr double fastest = 1e9;
    const auto rate = node_->is_string() ? parse_number(text()) : node_->value<double>();
    if (rate && (*rate == 0 || (*rate >= slowest && *rate <= fastest))) return *rate;
    refuse(fmt::format("must be 0, for no limit, or a number from {} to {:.0f}", slowest, fastest));
}

Settings::Duration Value::duration(Settings::Duration least, Settings::Duration most) const {
    const bool zero = node_->value_exact<std::int64_t>() == 0;
    const auto duration = try_parse_duration(zero ? "0" : node_->is_string() ? text() : "");
    if (!duration) refuse(R"(must be a duration with its unit, like "500ms", "10s", "15m", "2h" or "30d")");
    if (*duration < least || *duration > most) {
        refuse(fmt::format("must be from {} to {}", format_duration(least), format_duration(most)));
    }
    return *duration;
}

Settings::Endpoint Value::endpoint() const {
    const std::string address = node_->is_string() ? text() : "";
    const std::size_t colon = address.rfind(':');
    std::string host = address.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.empty()) {
        host = "0.0.0.0";
    } else if (lowercase_word(host) == "localhost") {
        host = "127.0.0.1";
    } else if (address_bits(host) != 32) {
        host.clear();
    }
    const auto port =
        colon == std::string::npos ? std::nullopt : parse_whole_number(address.substr(colon + 1));
    if (address_bits(host) == 0 || !port || *port < 0 || *port > UINT16_MAX) {
        refuse(R"(must be an IP address and a port, like "127.0.0.1:8081", "0.0.0.0:8081" or "[::]:8081")");
    }
    return {.host = host, .port = static_cast<std::uint16_t>(*port)};
}

std::vector<std::string> Value::address_ranges() const {
    auto ranges = texts();
    if (!std::ranges::all_of(ranges, is_address_range)) {
        refuse(R"(must list IP addresses or ranges, like ["127.0.0.1", "10.0.0.0/8"])");
    }
    return ranges;
}

std::vector<Settings::Token> Value::named_tokens() const {
    std::vector<Settings::Token> tokens;
    for (const toml::node& entry : items()) {
        tokens.push_back(part(entry, fmt::format("[{}]", tokens.size())).named_token());
    }
    return tokens;
}

Settings::Token Value::named_token() const {
    constexpr std::size_t longest_name = 64;
    require_table({"name", "token", "scopes"}, R"({name = "till", token = "...", scopes = ["orders"]})");
    Settings::Token token{.name = field("name").text(), .token = field("token").token()};
    if (token.name.empty() || token.name.size() > longest_name) {
        field("name").refuse(fmt::format("must have from 1 to {} bytes", longest_name));
    }
    for (const toml::node& scope : field("scopes").items()) {
        token.scopes.push_back(
            part(scope, ".scopes").one_of({"read", "redeem", "orders", "sales", "sessions", "metrics"}));
    }
    if (token.scopes.empty()) field("scopes").refuse("must name at least one scope");
    return token;
}

void Value::require_table(const std::vector<std::string>& fields, std::string_view example) const {
    if (!node_->is_table()) refuse(fmt::format("must be like {}", example));
    for (const auto& [key, ignored] : *node_->as_table()) {
        if (std::ranges::find(fields, key.str()) == fields.end()) {
            refuse(fmt::format("has an unknown key; did you mean {}?", nearest_word(key.str(), fields)));
        }
    }
}

Value Value::field(const std::string& key) const {
    if (!has_field(key)) refuse("lacks its " + key);
    return part(*node_->as_table()->get(key), "." + key);
}

toml::array Value::items() const {
    if (const toml::array* list = node_->as_array()) return *list;
    if (!node_->is_string()) refuse("must be a list in [brackets]");

    const std::string_view whole = trim(node_->as_string()->get());
    if (whole.starts_with('[')) {
        const toml::table document =
            parse_document({.path = location(), .bytes = fmt::format("list = {}", whole)});
        return *document["list"].as_array();
    }
    toml::array list;
    for (std::size_t begin = 0; begin < whole.size();) {
        const std::size_t end = std::min(whole.find(',', begin), whole.size());
        list.push_back(whole.substr(begin, end - begin));
        begin = end + 1;
    }
    return list;
}

std::vector<std::string> Value::texts() const {
    std::vector<std::string> texts;
    for (const toml::node& item : items()) texts.push_back(part(item, "").text());
    return texts;
}

Value Value::part(const toml::node& node, std::string_view suffix) const {
    Value part{node, *origin_, fmt::format("{}{}", name_, suffix)};
    part.line_ = line_;
    return part;
}

std::string Value::location() const {
    return origin_->file.empty() ? origin_->variable : fmt::format("{}:{}", origin_->file.string(), line_);
}

void Value::refuse(std::string_view reason) const {
    throw UsageError{fmt::format("{}: {} {}", location(), name_, reason)};
}

}  // namespace seckill::config
