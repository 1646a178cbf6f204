#include "settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "base/currency.hpp"
#include "base/text.hpp"
#include "settings/document.hpp"
#include "settings/usage_error.hpp"
#include "settings/value.hpp"
#include "settings/words.hpp"

namespace seckill {
namespace config {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""min;
using std::chrono_literals::operator""h;

constexpr std::chrono::days ten_years{3650};
constexpr std::string_view variable_prefix = "SECKILL_";

struct Key {
    std::string_view name;
    void (*read)(Settings&, const Value&);
    bool (*differs)(const Settings&, const Settings&);
};

std::string jwt_secret(const Value& value) {
    constexpr std::size_t shortest = 32;  // RFC 7518 asks for a key as long as the hash.
    std::string secret = value.secret();
    if (!secret.empty() && secret.size() < shortest)
        value.refuse(fmt::format("must have at least {} bytes", shortest));
    return secret;
}

std::string short_text(const Value& value) {
    constexpr std::size_t longest = 200;
    std::string text = value.text();
    if (text.empty() || text.size() > longest)
        value.refuse(fmt::format("must have from 1 to {} bytes", longest));
    return text;
}

std::string currency_code(const Value& value) {
    if (value.is_blank()) return {};
    const std::string typed = value.text();
    try {
        return Currency{trim(typed)}.code();
    } catch (const std::invalid_argument&) {
        value.refuse("must be the ISO 4217 code of a currency, like CNY, EUR or JPY");
    }
}

std::vector<std::string> accepted_names(const Value& value) {
    auto names = value.texts();
    std::erase(names, "");
    return names;
}

log::Level log_level(const Value& value) {
    const auto chosen = value.one_of({"debug", "info", "warn", "error"});
    return static_cast<log::Level>(std::ranges::find(log::level_names, chosen) - log::level_names.begin());
}

Settings::Endpoint optional_endpoint(const Value& value) {
    return value.is_blank() ? Settings::Endpoint{} : value.endpoint();
}

// A key is named by its member, so that the two cannot drift apart.
#define SECKILL_KEY(member, reader)                                                               \
    Key {                                                                                         \
        #member, [](Settings& settings, const Value& value) { settings.member = (reader); },      \
            [](const Settings& one, const Settings& other) { return one.member != other.member; } \
    }

constexpr std::array keys{
    SECKILL_KEY(http.listen, value.endpoint()),
    SECKILL_KEY(http.threads, value.whole_number(0, 256)),
    SECKILL_KEY(http.max_connections, value.whole_number(1, 1'000'000)),
    SECKILL_KEY(http.trusted_proxies, value.address_ranges()),
    SECKILL_KEY(http.allowed_origins, value.origins()),
    SECKILL_KEY(http.drain, value.duration(0s, 5min)),
    SECKILL_KEY(admin.token, value.token()),
    SECKILL_KEY(admin.listen, optional_endpoint(value)),
    SECKILL_KEY(admin.tokens, value.named_tokens()),
    SECKILL_KEY(redis.url, value.text()),
    SECKILL_KEY(redis.ca_file, value.path()),
    SECKILL_KEY(redis.replicas, value.whole_number_or_auto(0, 16)),
    SECKILL_KEY(redis.timeout, value.duration(10ms, 5min)),
    SECKILL_KEY(redis.journal_megabytes, value.whole_number(1, 65'536)),
    SECKILL_KEY(rabbitmq.url, value.text()),
    SECKILL_KEY(rabbitmq.ca_file, value.path()),
    SECKILL_KEY(rabbitmq.format, value.one_of({"batch", "hmdp"})),
    SECKILL_KEY(rabbitmq.timeout, value.duration(100ms, 5min)),
    SECKILL_KEY(mysql.url, value.text()),
    SECKILL_KEY(mysql.ca_file, value.path()),
    SECKILL_KEY(mysql.timeout, value.duration(1s, 1h)),
    SECKILL_KEY(limit.rate, value.rate()),
    SECKILL_KEY(limit.wait, value.duration(0s, 1min)),
    SECKILL_KEY(limit.buyer_rate, value.rate()),
    SECKILL_KEY(limit.address_rate, value.rate()),
    SECKILL_KEY(limit.sale_rate, value.rate()),
    SECKILL_KEY(limit.waiting, value.whole_number(1, 10'000'000)),
    SECKILL_KEY(limit.backlog, value.whole_number(1, 100'000'000)),
    SECKILL_KEY(shop.time_zone, value.text()),
    SECKILL_KEY(shop.currency, currency_code(value)),
    SECKILL_KEY(shop.language, value.one_of({"zh", "en"})),
    SECKILL_KEY(shop.shared, value.boolean()),
    SECKILL_KEY(shop.id_counter, short_text(value)),
    SECKILL_KEY(shop.id_counter_date, value.one_of({"yyyy:MM:dd", "yyyyMMdd"})),
    SECKILL_KEY(shop.session_ttl, value.duration(1s, ten_years)),
    SECKILL_KEY(shop.jwt_secret, jwt_secret(value)),
    SECKILL_KEY(login.jwks, value.url_or_path()),
    SECKILL_KEY(login.ca_file, value.path()),
    SECKILL_KEY(login.refresh, value.duration(1s, 24h)),
    SECKILL_KEY(login.issuer, accepted_names(value)),
    SECKILL_KEY(login.audience, accepted_names(value)),
    SECKILL_KEY(login.subject_claim, short_text(value)),
    SECKILL_KEY(login.groups_claim, short_text(value)),
    SECKILL_KEY(login.leeway, value.duration(0s, 10min)),
    SECKILL_KEY(login.allow_anonymous, value.boolean()),
    SECKILL_KEY(webhooks, value.webhooks()),
    SECKILL_KEY(keeper.retain, value.duration(1s, ten_years)),
    SECKILL_KEY(keeper.overdue, value.duration(100ms, 24h)),
    SECKILL_KEY(keeper.lease, value.duration(300ms, 10min)),
    SECKILL_KEY(draw.beacon, value.is_blank() ? "" : value.url()),
    SECKILL_KEY(draw.notice, value.duration(1s, 24h)),
    SECKILL_KEY(log.format, value.one_of({"text", "json"})),
    SECKILL_KEY(log.level, log_level(value)),
    SECKILL_KEY(log.orders, value.boolean()),
};

#undef SECKILL_KEY

std::string_view section_of(const Key& key) {
    return key.name.substr(0, key.name.find('.'));
}

bool is_section(std::string_view name) {
    return std::ranges::find(keys, name, section_of) != keys.end();
}

std::string variable_of(std::string_view name) {
    std::string variable{variable_prefix};
    for (const unsigned char letter : name)
        variable += letter == '.' ? '_' : static_cast<char>(std::toupper(letter));
    return variable;
}

/// A right key in a wrong section is a likelier slip than any spelling.
std::string nearest_key(std::string_view name) {
    const std::string last_word = "." + lowercase_word(name.substr(name.rfind('.') + 1));
    std::vector<std::string> all;
    std::vector<std::string> namesakes;
    for (const Key& key : keys) {
        all.emplace_back(key.name);
        if (key.name.ends_with(last_word)) namesakes.emplace_back(key.name);
    }
    return nearest_word(name, namesakes.empty() ? all : namesakes);
}

void apply_key(Settings& settings, const toml::node& node, const Value::Origin& origin,
               const std::string& name) {
    const Value value{node, origin, name};
    if (const auto* key = std::ranges::find(keys, name, &Key::name); key != keys.end()) {
        key->read(settings, value);
        return;
    }
    const std::string nearest = nearest_key(name);
    throw UsageError{fmt::format("{}: unknown key {}; did you mean {}?", value.location(), name,
                                 origin.file.empty() ? variable_of(nearest) : nearest)};
}

void apply_file(Settings& settings, const SettingsFile& file) {
    const Value::Origin origin{.file = file.path};
    for (const auto& [section, content] : parse_document(file)) {
        const toml::table* table = content.as_table();
        if (table == nullptr || section == "webhooks" || (table->empty() && !is_section(section.str()))) {
            apply_key(settings, content, origin, std::string{section.str()});
            continue;
        }
        for (const auto& [key, node] : *table) {
            apply_key(settings, node, origin, fmt::format("{}.{}", section.str(), key.str()));
        }
    }
}

/// Kubernetes describes a service called seckill-redis in SECKILL_REDIS_PORT and its like.
bool describes_a_kubernetes_service(std::string_view key, std::string_view value) {
    return key.starts_with("service_") || key.starts_with("port_") ||
           (key == "port" && value.starts_with("tcp:"));
}

/// Other programs have variables with our prefix too, but SECKILL_LIMITS_RATE was meant for us.
bool is_a_key_in_a_misspelt_section(std::string_view section, const std::string& key) {
    constexpr std::size_t letters_alike = 3;
    return std::ranges::any_of(keys, [&](const Key& known) {
        return known.name.substr(0, letters_alike) == section.substr(0, letters_alike) &&
               known.name.ends_with("." + key);
    });
}

/// The key that a variable is meant to set, which may be misspelt. Nothing if it is another program's.
std::optional<std::string> key_meant_by(std::string_view variable, std::string_view text) {
    if (!variable.starts_with(variable_prefix)) return std::nullopt;
    std::string name = lowercase_word(variable.substr(variable_prefix.size()));
    if (name == "webhooks" || name == "webhook") return name;
    const std::size_t split = name.find('_');
    if (split == std::string::npos) return std::nullopt;
    const std::string section = name.substr(0, split);
    const std::string key = name.substr(split + 1);
    const bool is_for_us = is_section(section) || is_a_key_in_a_misspelt_section(section, key);
    if (!is_for_us || describes_a_kubernetes_service(key, text)) return std::nullopt;
    return section + "." + key;
}

/// No error quotes the path, since somebody may have put the secret itself there. An empty file is more
/// likely a secret that is being replaced than a wish for none.
std::string value_in_file(const std::string& variable, const std::string& path) {
    const auto bytes = read_small_file(path);
    const auto refuse = [&](std::string_view reason) {
        throw UsageError{fmt::format("{}: the file that it names {}", variable, reason)};
    };
    if (!bytes) refuse("cannot be read: " + bytes.error().message());
    if (bytes->size() > max_file_size) refuse(fmt::format("has more than {} KiB", max_file_size / 1024));
    auto text = to_utf8(*bytes);
    if (trim(text).empty()) refuse("is empty");
    return text;
}

void apply_variable(Settings& settings, const EnvironmentVariables& environment,
                    const std::string& variable) {
    const std::string suffix = "_FILE";
    const auto has_value = [&](const std::string& other) {
        return environment.contains(other) && !environment.at(other).empty();
    };
    auto text = environment.at(variable);
    auto name = key_meant_by(variable, text);
    if (text.empty() && has_value(variable + suffix)) return;

    const auto plain = variable.substr(0, variable.rfind(suffix));
    // SECKILL_REDIS_CA_FILE is a key of its own.
    const bool may_name_a_file =
        variable.ends_with(suffix) && std::ranges::count(keys, name.value_or(""), &Key::name) == 0;
    if (const auto name_in_file = may_name_a_file ? key_meant_by(plain, text) : std::nullopt) {
        if (text.empty()) return;
        if (has_value(plain))
            throw UsageError{fmt::format("{} and {} are both set; unset one of them", plain, variable)};
        name = name_in_file;
        text = value_in_file(variable, text);
    }
    if (name) apply_key(settings, toml::value<std::string>{text}, {.variable = variable}, *name);
}

void check_complete(const Settings& settings, const std::vector<SettingsFile>& files) {
    std::vector<std::string_view> missing;
    if (settings.admin.token.empty()) missing.emplace_back("admin.token");
    if (settings.redis.url.empty()) missing.emplace_back("redis.url");
    if (settings.rabbitmq.url.empty()) missing.emplace_back("rabbitmq.url");
    if (settings.mysql.url.empty()) missing.emplace_back("mysql.url");
    if (missing.empty()) return;

    std::vector<std::string> variables;
    std::ranges::transform(missing, std::back_inserter(variables), variable_of);
    if (files.empty()) {
        throw UsageError{
            fmt::format("found no settings file: run `seckill up`, pass --config FILE, or set {}",
                        fmt::join(variables, ", "))};
    }
    throw UsageError{fmt::format("{}: {} must be set, here or as {}", files.back().path.string(),
                                 fmt::join(missing, ", "), fmt::join(variables, ", "))};
}

void check_consistent(const Settings& settings) {
    // An order's history says who changed it, so every name must mean one caller.
    std::set<std::string> names{"admin", "buyer", "system"};
    std::set<std::string> tokens{settings.admin.token};
    for (const Settings::Token& token : settings.admin.tokens) {
        if (!names.insert(token.name).second) {
            throw UsageError{
                "admin.tokens: each needs a name of its own, other than admin, buyer and system"};
        }
        if (!tokens.insert(token.token).second) {
            throw UsageError{"admin.tokens: each token must differ from the others and from admin.token"};
        }
    }
    const auto& login = settings.login;
    if (!login.jwks.empty() && (login.issuer.empty() || login.audience.empty())) {
        throw UsageError{
            "login.jwks needs login.issuer and login.audience, or else tokens that the provider made for "
            "others would buy here"};
    }
    if (settings.admin.listen.port != 0 &&
        to_string(settings.admin.listen) == to_string(settings.http.listen)) {
        throw UsageError{"admin.listen must differ from http.listen; leave it out to serve both on one port"};
    }
}

}  // namespace
}  // namespace config

Settings parse_settings(const std::vector<SettingsFile>& files, const EnvironmentVariables& environment,
                        Completeness completeness) {
    Settings settings;
    for (const SettingsFile& file : files) config::apply_file(settings, file);
    for (const auto& [variable, text] : environment) config::apply_variable(settings, environment, variable);
    if (completeness == Completeness::whole) config::check_complete(settings, files);
    config::check_consistent(settings);
    return settings;
}

Settings parse_settings(std::string_view bytes, const EnvironmentVariables& environment) {
    return parse_settings({SettingsFile{.path = "seckill.toml", .bytes = std::string{bytes}}}, environment);
}

std::vector<std::string_view> changed_keys(const Settings& before, const Settings& after) {
    std::vector<std::string_view> names;
    for (const config::Key& key : config::keys) {
        if (key.differs(before, after)) names.push_back(key.name);
    }
    return names;
}

bool is_reloadable(std::string_view key) {
    return key.starts_with("limit.") || key.starts_with("login.") || key == "admin.token" ||
           key == "admin.tokens" || key == "shop.jwt_secret" || key == "http.allowed_origins" ||
           key == "webhooks" || key == "log.level" || key == "log.orders";
}

std::vector<std::string> webhook_names(const Settings& settings) {
    std::vector<std::string> names;
    std::ranges::transform(settings.webhooks, std::back_inserter(names), &Webhook::name);
    return names;
}

std::string to_string(const Settings::Endpoint& endpoint) {
    const bool ipv6 = endpoint.host.find(':') != std::string::npos;
    return fmt::format("{}:{}", ipv6 ? "[" + endpoint.host + "]" : endpoint.host, endpoint.port);
}

std::string local_url(Settings::Endpoint listener) {
    if (listener.host == "0.0.0.0") listener.host = "127.0.0.1";
    if (listener.host == "::") listener.host = "::1";
    return "http://" + to_string(listener);
}

}  // namespace seckill
