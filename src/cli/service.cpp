#include "cli/service.hpp"

#include <sched.h>

#include <algorithm>
#include <optional>
#include <system_error>

#include "cli/connections.hpp"
#include "http/server.hpp"
#include "keeper/keeper.hpp"
#include "metrics/log.hpp"
#include "operations/checkup.hpp"
#include "operations/threads.hpp"
#include "records/schema.hpp"
#include "relay/relay.hpp"
#include "writer/writer.hpp"

namespace seckill::cli {
namespace {

/// One loop answers about as many buyers as a core's share of Redis can decide; the rest is for the other
/// roles.
std::size_t loop_count(const Settings::Http& http) {
    if (http.threads > 0) return static_cast<std::size_t>(http.threads);
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::clamp(CPU_COUNT(&cores) / 2, 1, 8) : 1;
}

http::Site site_of(const Settings& settings, bool demo) {
    http::Site site{
        .zone = domain::Zone{settings.shop.time_zone},
        .language = settings.shop.language == "en" ? http::Language::english : http::Language::chinese,
        .tokens = {{"admin", settings.admin.token, {"orders", "sales", "sessions"}}},
        .proxies = http::TrustedProxies{settings.http.trusted_proxies},
        .session_ttl = settings.shop.session_ttl,
        .has_admin_port = !settings.admin.listen.host.empty(),
        .demo = demo};
    for (const auto& [name, token, scopes] : settings.admin.tokens)
        site.tokens.emplace_back(name, token, scopes);
    return site;
}

http::Server::Options server_options(const Settings& settings, const Service::Options& roles,
                                     const operations::StoreOptions& stores) {
    const auto& limit = settings.limit;
    http::Server::Options options{.listen = {settings.http.listen.host, settings.http.listen.port},
                                  .threads = roles.gateway ? loop_count(settings.http) : 1,
                                  .max_connections = static_cast<std::size_t>(settings.http.max_connections),
                                  .drain = roles.gateway ? settings.http.drain : Settings::Duration{},
                                  .site = site_of(settings, roles.demo),
                                  .rates = {.process = limit.rate,
                                            .buyer = limit.buyer_rate,
                                            .address = limit.address_rate,
                                            .wait = limit.wait},
                                  .stores = stores};
    if (options.site.has_admin_port)
        options.admin_listen = {settings.admin.listen.host, settings.admin.listen.port};
    if (!roles.gateway) return options;
    options.gateway = {
        .redis = stores.redis,
        .admit = {.backlog = limit.backlog, .sale_rate = limit.sale_rate},
        .id_counter = {.prefix = settings.shop.id_counter,
                       .date_separator = settings.shop.id_counter_date == "yyyyMMdd" ? "" : ":"},
        .session_ttl = settings.shop.session_ttl,
        .jwt_secret = settings.shop.jwt_secret,
        .max_waiting = std::max<std::size_t>(1, limit.waiting / options.threads)};
    return options;
}

/// An outage of MySQL must not keep a gateway from starting, but a refusal by MySQL will not pass by itself.
void check_schema(const records::Options& options) {
    try {
        records::Connection mysql{options};
        records::require_current_schema(mysql);
    } catch (const records::Error& error) {
        if (!error.outage()) throw;
        log::warn("schema_not_checked", {{"cause", error.what()}});
    }
}

void log_findings(const operations::StoreOptions& options, const std::stop_token& stop) {
    operations::Stores stores{options};
    for (const auto check : {operations::check_redis, operations::check_mysql, operations::check_rabbitmq}) {
        // The pause lets this process's own writer subscribe first.
        if (!operations::rest(stop, std::chrono::milliseconds{300})) return;
        for (const auto& finding : check(stores)) {
            if (finding.level != operations::Finding::Level::problem) continue;
            log::warn("promise_at_risk", {{"promise", finding.promise},
                                          {"server", finding.subject},
                                          {"check", finding.check},
                                          {"found", finding.detail},
                                          {"change", finding.advice}});
        }
    }
}

}  // namespace

/// They stop in the opposite order, which is the order of a win's way.
struct Service::Parts {
    std::jthread doctor;
    std::jthread keeper;
    std::jthread writer;
    std::jthread relay;
    std::optional<http::Server> server;
};

Service::Service(const Settings& settings, const Options& options) : parts_{std::make_unique<Parts>()} {
    const auto stores = store_options(settings);
    const auto http = server_options(settings, options, stores);
    log::start(settings.log.format == "json" ? log::Format::json : log::Format::text);
    check_schema(stores.mysql);
    try {
        parts_->server.emplace(http);
        log::info("listening", {{"address", to_string({settings.http.listen.host, port()})},
                                {"version", SECKILL_VERSION}});
    } catch (const std::system_error& error) {
        // The other roles may share their settings file with a gateway on this machine.
        if (options.gateway || error.code() != std::errc::address_in_use) throw;
        log::warn("no_health_routes", {{"cause", error.what()}});
    }
    if (options.relay) parts_->relay = relay::start(stores);
    if (options.writer) parts_->writer = writer::start(stores);
    if (options.keeper) parts_->keeper = keeper::start(stores, settings.keeper.lease);
    parts_->doctor = operations::start_thread(
        "doctor", [stores](const std::stop_token& stop) { log_findings(stores, stop); });
}

Service::~Service() {
    log::info("stopping");
    parts_.reset();
    log::info("stopped");
}

std::uint16_t Service::port() const {
    return parts_->server ? parts_->server->port() : 0;
}

}  // namespace seckill::cli
