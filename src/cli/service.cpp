#include "cli/service.hpp"

#include <sched.h>

#include <algorithm>
#include <optional>
#include <system_error>

#include "api/front.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "cli/connections.hpp"
#include "reconcile/doctor.hpp"
#include "roles/roles.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::cli {
namespace {

/// One loop answers about as many buyers as a core's share of Redis can decide; the rest is for the other
/// roles.
std::size_t loop_count(const Settings::Http& http) {
    if (http.threads > 0) return static_cast<std::size_t>(http.threads);
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::clamp(CPU_COUNT(&cores) / 2, 1, 8) : 1;
}

api::Site site_of(const Settings& settings, bool demo) {
    api::Site site{
        .zone = Zone{settings.shop.time_zone},
        .language = settings.shop.language == "en" ? api::Language::english : api::Language::chinese,
        .tokens = {{"admin", settings.admin.token, {"orders", "sales", "sessions"}}},
        .proxies = http::TrustedProxies{settings.http.trusted_proxies},
        .session_ttl = settings.shop.session_ttl,
        .has_admin_port = !settings.admin.listen.host.empty(),
        .demo = demo};
    for (const auto& [name, token, scopes] : settings.admin.tokens)
        site.tokens.emplace_back(name, token, scopes);
    return site;
}

api::Front::Options front_options(const Settings& settings, const Service::Options& roles,
                                  const StoreOptions& stores) {
    const auto& limit = settings.limit;
    api::Front::Options options{
        .server = {.listen = {settings.http.listen.host, settings.http.listen.port},
                   .threads = roles.gateway ? loop_count(settings.http) : 1,
                   .max_connections = static_cast<std::size_t>(settings.http.max_connections),
                   .drain = roles.gateway ? settings.http.drain : Settings::Duration{}},
        .site = site_of(settings, roles.demo),
        .rates = {.process = limit.rate,
                  .buyer = limit.buyer_rate,
                  .address = limit.address_rate,
                  .wait = limit.wait},
        .stores = stores};
    if (options.site.has_admin_port)
        options.server.admin_listen = {settings.admin.listen.host, settings.admin.listen.port};
    if (!roles.gateway) return options;
    options.gateway = {
        .redis = stores.redis,
        .backlog = limit.backlog,
        .sale_rate = limit.sale_rate,
        .id_counter = {.prefix = settings.shop.id_counter,
                       .date_separator = settings.shop.id_counter_date == "yyyyMMdd" ? "" : ":"},
        .session_ttl = settings.shop.session_ttl,
        .jwt_secret = settings.shop.jwt_secret,
        .max_waiting = std::max<std::size_t>(1, limit.waiting / options.server.threads)};
    return options;
}

/// An outage of MySQL must not keep a gateway from starting, but a refusal by MySQL will not pass by itself.
void check_schema(const MySqlOptions& options) {
    try {
        MySql mysql{options};
        require_current_schema(mysql);
    } catch (const MySqlError& error) {
        if (!error.outage()) throw;
        log::warn("schema_not_checked", {{"cause", error.what()}});
    }
}

void log_findings(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    for (const auto check : {reconcile::check_redis, reconcile::check_mysql, reconcile::check_rabbitmq}) {
        // The pause lets this process's own writer subscribe first.
        if (!sleep_unless_stopped(stop, std::chrono::milliseconds{300})) return;
        for (const auto& finding : check(stores)) {
            if (finding.level != reconcile::Finding::Level::problem) continue;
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
    std::optional<api::Front> server;
};

Service::Service(const Settings& settings, const Options& options) : parts_{std::make_unique<Parts>()} {
    const auto stores = store_options(settings);
    const auto http = front_options(settings, options, stores);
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
    if (options.relay) parts_->relay = roles::start_relay(stores);
    if (options.writer) parts_->writer = roles::start_writer(stores);
    if (options.keeper) parts_->keeper = roles::start_keeper(stores, settings.keeper.lease);
    parts_->doctor =
        start_thread("doctor", [stores](const std::stop_token& stop) { log_findings(stores, stop); });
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
