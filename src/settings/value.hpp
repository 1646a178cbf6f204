#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"

namespace seckill::config {

/// One value from a file or the environment. The environment has only text, so every reader takes
/// that too. A reader throws a UsageError that names the location and the key, but never the value.
class Value {
public:
    struct Origin {
        std::filesystem::path file;  ///< Empty: the environment.
        std::string variable;
    };

    Value(const toml::node& node, const Origin& origin, std::string name)
        : node_{&node}, origin_{&origin}, name_{std::move(name)} {}

    [[nodiscard]] bool is_blank() const { return node_->is_string() && text().empty(); }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string one_of(std::initializer_list<std::string_view> choices) const;
    /// Relative to the file that names it.
    [[nodiscard]] std::string path() const;
    /// Text that a stranger cannot read in the manual.
    [[nodiscard]] std::string secret() const;
    /// A secret that is long enough, and fit for an HTTP header.
    [[nodiscard]] std::string token() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] int whole_number(int least, int most) const;
    /// Nothing for `auto`.
    [[nodiscard]] std::optional<int> whole_number_or_auto(int least, int most) const;
    /// Events a second; 0 for no limit.
    [[nodiscard]] double rate() const;
    [[nodiscard]] Settings::Duration duration(Settings::Duration least, Settings::Duration most) const;
    [[nodiscard]] Settings::Endpoint endpoint() const;
    [[nodiscard]] std::vector<std::string> address_ranges() const;
    [[nodiscard]] std::vector<Settings::Token> named_tokens() const;
    /// A list, or text with commas.
    [[nodiscard]] std::vector<std::string> texts() const;
    /// For http or https.
    [[nodiscard]] std::string url() const;
    [[nodiscard]] std::string url_or_path() const;
    [[nodiscard]] std::vector<std::string> origins() const;
    [[nodiscard]] std::vector<Webhook> webhooks() const;

    /// "FILE:LINE" or the variable.
    [[nodiscard]] std::string location() const;
    [[noreturn]] void refuse(std::string_view reason) const;

private:
    /// The items of a list, or of text with commas.
    [[nodiscard]] toml::array items() const;
    [[nodiscard]] Settings::Token named_token() const;
    [[nodiscard]] Webhook webhook() const;
    [[nodiscard]] std::set<Feed> feeds() const;
    [[nodiscard]] std::vector<std::string> webhook_keys() const;
    /// Refuses all but a table with no other keys than `fields`. The next two are for such a table.
    void require_table(const std::vector<std::string>& fields, std::string_view example) const;
    [[nodiscard]] bool has_field(const std::string& key) const { return node_->as_table()->contains(key); }
    [[nodiscard]] Value field(const std::string& key) const;
    /// A part of this value, which is reported at this value's location.
    [[nodiscard]] Value part(const toml::node& node, std::string_view suffix) const;

    const toml::node* node_;
    const Origin* origin_;
    std::string name_;
    toml::source_index line_ = node_->source().begin.line;
};

}  // namespace seckill::config
