#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "model/webhook.hpp"

namespace seckill {

/// The settings file, checked. docs/settings.md says what each key means.
struct Settings {
    using Duration = std::chrono::milliseconds;

    struct Endpoint {
        std::string host;  ///< An IP address. Empty: not set.
        std::uint16_t port = 0;

        bool operator==(const Endpoint&) const = default;
    };

    struct Token {
        std::string name;
        std::string token;
        std::vector<std::string> scopes;

        bool operator==(const Token&) const = default;
    };

    struct Http {
        Endpoint listen{.host = "127.0.0.1", .port = 8081};
        int threads = 0;
        int max_connections = 50'000;
        std::vector<std::string> trusted_proxies;  ///< Addresses or CIDR ranges.
        std::vector<std::string> allowed_origins;  ///< As browsers write them, or "*".
        Duration drain = std::chrono::seconds{1};  ///< How long /readyz fails before the port closes.
    } http;

    struct Admin {
        std::string token;
        Endpoint listen;
        std::vector<Token> tokens;
    } admin;

    struct Redis {
        std::string url;
        std::string ca_file;
        /// Nothing for `auto`.
        std::optional<int> replicas;
        Duration timeout = std::chrono::seconds{2};
        int journal_megabytes = 128;
    } redis;

    struct RabbitMq {
        std::string url;
        std::string ca_file;
        std::string format = "batch";
        Duration timeout = std::chrono::seconds{5};
    } rabbitmq;

    struct MySql {
        std::string url;
        std::string ca_file;
        Duration timeout = std::chrono::seconds{10};
    } mysql;

    struct Limit {
        double rate = 0;
        Duration wait = std::chrono::seconds{1};
        double buyer_rate = 0;
        double address_rate = 0;
        double sale_rate = 0;
        int waiting = 20'000;
        int backlog = 100'000;
    } limit;

    struct Shop {
        std::string time_zone;  ///< Empty: the machine's.
        std::string currency;   ///< In capitals. Empty: the installation's.
        std::string language = "zh";
        bool shared = false;
        std::string id_counter = "inc:order";
        std::string id_counter_date = "yyyy:MM:dd";  ///< Or "yyyyMMdd".
        Duration session_ttl = std::chrono::minutes{30};
        std::string jwt_secret;  ///< Empty: no HS256 token is accepted. Otherwise at least 32 bytes.
    } shop;

    struct Login {
        std::string jwks;  ///< A URL or a file. Empty: none.
        std::string ca_file;
        Duration refresh = std::chrono::minutes{5};
        std::vector<std::string> issuer;  ///< Any of these; so too the next.
        std::vector<std::string> audience;
        std::string subject_claim = "sub";
        std::string groups_claim = "groups";
        std::optional<Duration> leeway;
        bool allow_anonymous = false;
    } login;

    /// One for each feed of each endpoint.
    std::vector<Webhook> webhooks;

    struct Keeper {
        Duration retain = std::chrono::days{30};
        Duration overdue = std::chrono::seconds{30};
        Duration lease = std::chrono::seconds{3};
    } keeper;

    struct Draw {
        std::string beacon;  ///< A drand relay. Empty: none.
        Duration notice = std::chrono::seconds{60};
    } draw;

    struct Log {
        std::string format = "text";  ///< Or "json".
        seckill::log::Level level = seckill::log::Level::info;
        bool orders = true;
    } log;
};

using EnvironmentVariables = std::map<std::string, std::string>;

/// Whether the three URLs and the admin token must be set.
enum class Completeness : std::uint8_t { whole, partial };

/// The bytes of one settings file, and what errors call it.
struct SettingsFile {
    std::filesystem::path path;
    std::string bytes;
};

/// Applies `files` in order, then the SECKILL_<SECTION>_<KEY> variables. It reads nothing else but the
/// files that SECKILL_<SECTION>_<KEY>_FILE name.
/// Throws a UsageError that names the location and the key, and never quotes a value.
Settings parse_settings(const std::vector<SettingsFile>& files, const EnvironmentVariables& environment = {},
                        Completeness completeness = Completeness::whole);

/// The same for the bytes of a single file.
Settings parse_settings(std::string_view bytes, const EnvironmentVariables& environment = {});

/// The names of the keys whose values differ.
std::vector<std::string_view> changed_keys(const Settings& before, const Settings& after);

/// Whether a running process takes a new value of this key at a reload.
bool is_reloadable(std::string_view key);

std::vector<std::string> webhook_names(const Settings& settings);

SettingsFile read_settings_file(const std::filesystem::path& path);

/// The settings of `file`, if there is one, and of this process's environment.
Settings read_settings(const std::optional<std::filesystem::path>& file,
                       Completeness completeness = Completeness::whole);

/// `named`, or else the file of SECKILL_CONFIG, or else that of this user's `up` or of the system. Throws a
/// UsageError if nothing names a file and more than one installation could be meant.
std::optional<std::filesystem::path> find_settings_file(const std::optional<std::string>& named);

/// Makes `path` the file that later commands of this user find.
void remember_settings_file(const std::filesystem::path& path);

EnvironmentVariables process_environment();

/// "127.0.0.1:8081" or "[::1]:8081".
std::string to_string(const Settings::Endpoint& endpoint);

/// The http:// address at which this machine reaches a listener.
std::string local_url(Settings::Endpoint listener);

}  // namespace seckill
