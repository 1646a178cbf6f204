#include <seckill/redis/options.hpp>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include <boost/url/pct_string_view.hpp>

#include "number.hpp"

// URL libraries refuse a list of hosts and unescaped passwords, both of which people write.
// No error quotes the URL: in a malformed one, any part may be the password.

namespace seckill::redis {
namespace {

constexpr auto nowhere = std::string_view::npos;

[[noreturn]] void reject_url(const std::string& cause) {
    throw std::invalid_argument{"bad Redis URL: " + cause};
}

/// What stands before and after the first `separator`.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, std::string_view separator) {
    const auto at = text.find(separator);
    if (at == nowhere) return {text, {}};
    return {text.substr(0, at), text.substr(at + separator.size())};
}

std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string unescape(std::string_view text) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    if (!encoded) reject_url("a % is not followed by two hex digits; write % as %25");
    return encoded->decode();
}

void read_scheme(std::string_view text, Options& options) {
    std::string scheme{text};
    for (char& letter : scheme) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    options.tls = scheme.starts_with("rediss");
    if (options.tls) scheme.erase(5, 1);

    if (scheme == "redis+sentinel") {
        options.topology = Topology::sentinel;
    } else if (scheme == "redis+cluster") {
        options.topology = Topology::cluster;
    } else if (scheme != "redis") {
        reject_url("it must start with redis://, redis+sentinel:// or redis+cluster://, or rediss for TLS");
    }
}

void read_credentials(std::string_view text, Options& options) {
    // A lone word is the password, as for redis-cli.
    const auto colon = text.find(':');
    if (colon != nowhere) options.user = unescape(text.substr(0, colon));
    options.password = unescape(colon == nowhere ? text : text.substr(colon + 1));
}

Address read_address(std::string_view text, std::uint16_t default_port) {
    const bool bracketed = text.starts_with('[');
    if (bracketed && text.find(']') == nowhere) reject_url("a [ has no ]");
    if (!bracketed && std::ranges::count(text, ':') > 1) reject_url("write an IPv6 host in brackets");
    const auto host_size = bracketed ? text.find(']') + 1 : std::min(text.find(':'), text.size());
    const auto host = bracketed ? text.substr(1, host_size - 2) : text.substr(0, host_size);
    if (host.empty()) reject_url("a host is missing");
    const auto allowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view{".-_:%"}.find(static_cast<char>(letter)) != nowhere;
    };
    if (!std::ranges::all_of(host, allowed)) reject_url("a host has a character that no host name can have");

    Address address{.host = bracketed ? unescape(host) : std::string{host}, .port = default_port};
    if (host_size == text.size()) return address;
    address.port = to_number<std::uint16_t>(text.substr(host_size + 1)).value_or(0);
    if (text[host_size] != ':' || address.port == 0) reject_url("a port must be a number from 1 to 65535");
    return address;
}

void read_addresses(std::string_view list, Options& options) {
    options.addresses.clear();
    do {
        const auto [first, rest] = cut_at(list, ",");
        options.addresses.push_back(
            read_address(without_blanks(first), options.topology == Topology::sentinel ? 26379 : 6379));
        list = rest;
    } while (!list.empty());
    if (options.topology == Topology::single && options.addresses.size() > 1) {
        reject_url("several hosts need redis+sentinel:// or redis+cluster://");
    }
}

void read_path(std::string_view path, Options& options) {
    if (path.ends_with('/')) path.remove_suffix(1);
    if (options.topology == Topology::sentinel) {
        const auto [name, rest] = cut_at(path, "/");
        if (name.empty()) reject_url("the master's name must follow the sentinels, as in host:26379/name");
        options.master_name = unescape(name);
        path = rest;
    }
    if (path.empty()) return;
    options.database = to_number<int>(path).value_or(-1);
    if (options.database < 0) reject_url("the database must be a number, 0 or more");
    if (options.database > 0 && options.topology == Topology::cluster)
        reject_url("a cluster has only database 0");
}

void read_query(std::string_view query, Options& options) {
    while (!query.empty()) {
        const auto [parameter, rest] = cut_at(query, "&");
        const auto [name, value] = cut_at(parameter, "=");
        if (name == "ca_file") {
            if (!options.tls) reject_url("ca_file needs TLS: write rediss in place of redis");
            options.ca_file = unescape(value);
        } else if (name == "sentinel_user" || name == "sentinel_password") {
            if (options.topology != Topology::sentinel)
                reject_url(std::string{name} + " needs redis+sentinel://");
            auto& setting = name == "sentinel_user" ? options.sentinel_user : options.sentinel_password;
            setting = unescape(value);
        } else {
            reject_url("the query may hold only ca_file, sentinel_user and sentinel_password");
        }
        query = rest;
    }
}

/// Where the query starts. Both it and the password may hold ? and @, so it is known by its names.
std::size_t find_query(std::string_view text) {
    const auto named =
        std::min({text.find("?ca_file="), text.find("?sentinel_user="), text.find("?sentinel_password=")});
    if (named != nowhere) return named;
    const auto at = text.rfind('@');
    return text.find('?', at == nowhere ? 0 : at);
}

}  // namespace

Options parse_url(std::string_view url) {
    Options options;
    auto [scheme, rest] = cut_at(without_blanks(url), "://");
    read_scheme(scheme, options);

    std::string_view query;
    if (const auto mark = find_query(rest); mark != nowhere) {
        query = rest.substr(mark + 1);
        rest = rest.substr(0, mark);
    }
    if (const auto at = rest.rfind('@'); at != nowhere) {
        read_credentials(rest.substr(0, at), options);
        rest.remove_prefix(at + 1);
    }
    const auto [hosts, path] = cut_at(rest, "/");
    read_addresses(hosts, options);
    read_path(path, options);
    read_query(query, options);
    return options;
}

}  // namespace seckill::redis
