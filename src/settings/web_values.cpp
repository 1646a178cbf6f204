// The readers of `Value` for addresses on the web: URLs, origins and webhooks.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url/parse.hpp>

#include "base/crypto.hpp"
#include "base/http_client.hpp"
#include "base/text.hpp"
#include "settings/value.hpp"

namespace seckill::config {
namespace {

/// As a browser writes it: in lower case, and without a slash or the usual port.
std::optional<std::string> as_origin(const std::string& text) {
    if (text == "*") return text;
    const auto lower = boost::to_lower_copy(text);
    const auto url = boost::urls::parse_uri(lower);
    if (!url || url->encoded_host().empty() || url->has_userinfo() || url->has_query() ||
        url->has_fragment() || url->encoded_path().size() > 1 || lower.find('*') != std::string::npos)
        return std::nullopt;
    const std::string scheme = url->scheme();
    const std::string port = url->port();
    const bool usual_port =
        port.empty() || (scheme == "http" && port == "80") || (scheme == "https" && port == "443");
    return fmt::format("{}://{}{}", scheme, std::string_view{url->encoded_host()},
                       usual_port ? "" : ":" + port);
}

}  // namespace

std::string Value::url() const {
    std::string address = text();
    if (!is_http_url(address)) refuse("must be an address that starts with https:// or http://");
    return address;
}

std::string Value::url_or_path() const {
    if (node_->is_string() && trim(node_->as_string()->get()).starts_with('{'))
        refuse(
            "must be an address or a file's name, not JSON; set it, without _FILE, to the file that has the "
            "JSON");
    return text().find("://") != std::string::npos ? url() : path();
}

std::vector<std::string> Value::origins() const {
    constexpr std::size_t most = 100;
    std::vector<std::string> origins;
    for (const auto& text : texts()) {
        const auto origin = as_origin(text);
        if (!origin)
            refuse(R"(must list origins without a path, like ["https://shop.example"], or be ["*"])");
        origins.push_back(*origin);
    }
    if (origins.size() > most) refuse(fmt::format("may list {} origins at most", most));
    return origins;
}

std::vector<Webhook> Value::webhooks() const {
    constexpr std::size_t most = 16;
    if (node_->is_table()) refuse("is a list: begin each webhook with [[webhooks]], in double brackets");
    std::vector<Webhook> webhooks;
    std::set<std::string> names;
    for (const toml::node& entry : items()) {
        const auto table = part(entry, fmt::format("[{}]", names.size()));
        const auto endpoint = table.webhook();
        if (!names.insert(endpoint.name).second) refuse("must each have a name of its own");
        for (const auto feed :
             table.has_field("feeds") ? table.field("feeds").feeds() : std::set{Feed::orders})
            webhooks.emplace_back(endpoint).name += feed == Feed::line ? line_webhook_suffix : "";
    }
    if (names.size() > most) refuse(fmt::format("may be {} at most", most));
    return webhooks;
}

Webhook Value::webhook() const {
    require_table({"name", "url", "secret", "ca_file", "timeout", "batch", "feeds"},
                  R"({name = "shop", url = "https://...", secret = "whsec_..."})");
    Webhook webhook{
        .name = field("name").text(), .url = field("url").url(), .keys = field("secret").webhook_keys()};
    const auto is_plain = [](unsigned char sign) {
        return std::isalnum(sign) != 0 || sign == '-' || sign == '_' || sign == '.';
    };
    if (webhook.name.empty() || webhook.name.size() > 64 || !std::ranges::all_of(webhook.name, is_plain))
        field("name").refuse("must have 1 to 64 letters, digits, dots, dashes or underscores");
    if (has_field("ca_file")) webhook.ca_file = field("ca_file").path();
    if (has_field("timeout"))
        webhook.timeout = field("timeout").duration(std::chrono::milliseconds{100}, std::chrono::minutes{5});
    if (has_field("batch")) webhook.batch = field("batch").whole_number(1, 10'000);
    return webhook;
}

std::set<Feed> Value::feeds() const {
    std::set<Feed> feeds;
    for (const toml::node& item : items())
        feeds.insert(part(item, "").one_of({"orders", "line"}) == "line" ? Feed::line : Feed::orders);
    if (feeds.empty()) refuse(R"(must name "orders", "line" or both)");
    return feeds;
}

std::vector<std::string> Value::webhook_keys() const {
    constexpr std::string_view prefix = "whsec_";
    std::vector<std::string> decoded;
    for (const auto& secret : texts()) {
        const auto key =
            secret.starts_with(prefix) ? from_base64(secret.substr(prefix.size())) : std::nullopt;
        if (!key || key->size() < 24 || key->size() > 64)
            refuse("must be whsec_ and the base64 of 24 to 64 bytes; `openssl rand -base64 32` makes those");
        decoded.push_back(*key);
    }
    if (decoded.empty() || decoded.size() > 4) refuse("must be one secret, or a list of up to 4");
    return decoded;
}

}  // namespace seckill::config
