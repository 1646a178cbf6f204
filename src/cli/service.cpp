#include "cli/service.hpp"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <optional>
#include <system_error>

#include <fmt/format.h>

#include "api/front.hpp"
#include "api/views.hpp"
#include "base/invalid.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "carry/relay.hpp"
#include "carry/writer.hpp"
#include "cli/connections.hpp"
#include "cli/login_options.hpp"
#include "doctor/doctor.hpp"
#include "journal/installation.hpp"
#include "keeper/keeper.hpp"
#include "line/admit_by_rules.hpp"
#include "login/verifier.hpp"
#include "orders/till.hpp"
#include "store/mysql/schema.hpp"
#include "webhooks/notifier.hpp"

namespace seckill::cli {
namespace {

metrics::Gauge reload_failed{{"reload_failed", "1 if the last reload found wrong settings."}};

/// One loop answers about as many buyers as a core's share of Redis can decide; the rest is for the other
/// roles.
std::size_t loop_count(const Settings::Http& http) {
    if (http.threads > 0) return static_cast<std::size_t>(http.threads);
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::clamp(CPU_COUNT(&cores) / 2, 1, 8) : 1;
}

api::Site site_of(const Settings& settings, const StoreOptions& stores, bool demo) {
    api::Site site{
        .zone = stores.mysql.zone,
        .currency = stores.mysql.currency,
        .installation = stores.installation,
        .language = settings.shop.language == "en" ? api::Language::english : api::Language::chinese,
        .tokens = {{"admin", settings.admin.token, {"orders", "sales", "sessions"}}},
        .origins = api::AllowedOrigins{settings.http.allowed_origins},
        .proxies = http::TrustedProxies{settings.http.trusted_proxies},
        .session_ttl = settings.shop.session_ttl,
        .has_admin_port = !settings.admin.listen.host.empty(),
        .demo = demo};
    for (const auto& [name, token, scopes] : settings.admin.tokens)
        site.tokens.emplace_back(name, token, scopes);
    site.webhook_names.set(webhook_names(settings));
    return site;
}

/// libcurl would open them only at its first call.
void check_ca_files(const Settings& settings, const Service::Options& roles) {
    const auto check = [](std::string_view key, const std::string& file) {
        if (!file.empty() && !std::ifstream{file}) throw Invalid{key, "cannot be read: " + file};
    };
    if (roles.gateway) check("login.ca_file", settings.login.ca_file);
    if (!roles.notifier) return;
    for (const auto& webhook : settings.webhooks) check("webhooks.ca_file", webhook.ca_file);
}

api::Front::Options front_options(const Settings& settings, const Service::Options& roles,
                                  const StoreOptions& stores) {
    const auto& limit = settings.limit;
    api::Front::Options options{
        .server = {.listen = {settings.http.listen.host, settings.http.listen.port},
                   .threads = roles.gateway ? loop_count(settings.http) : 1,
                   .max_connections = static_cast<std::size_t>(settings.http.max_connections),
                   .drain = roles.gateway ? settings.http.drain : Settings::Duration{}},
        .site = site_of(settings, stores, roles.demo),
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
        .rules_script = &line::admit_by_rules_script(),
        .backlog = limit.backlog,
        .sale_rate = limit.sale_rate,
        .id_counter = {.prefix = settings.shop.id_counter,
                       .date_separator = settings.shop.id_counter_date == "yyyyMMdd" ? "" : ":"},
        .session_ttl = settings.shop.session_ttl,
        .max_waiting = std::max<std::size_t>(1, limit.waiting / options.server.threads)};
    return options;
}

/// An outage of MySQL must not keep a gateway from starting, but a refusal by MySQL will not pass by itself.
void check_stores(const StoreOptions& options) {
    try {
        Stores stores{options};
        require_current_schema(stores.mysql.connection());
        refuse_foreign_stores(stores);
    } catch (const MySqlError& error) {
        if (!error.outage()) throw;
        log::warn("schema_not_checked", {{"cause", error.what()}});
    }
}

void log_findings(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    for (const auto check : {doctor::check_redis, doctor::check_mysql, doctor::check_rabbitmq}) {
        // The pause lets this process's own writer subscribe first.
        if (!sleep_unless_stopped(stop, std::chrono::milliseconds{300})) return;
        for (const auto& finding : check(stores)) {
            if (finding.level != doctor::Finding::Level::problem) continue;
            log::warn("promise_at_risk", {{"promise", finding.promise.text},
                                          {"server", finding.subject},
                                          {"check", finding.check.text},
                                          {"found", finding.detail.text},
                                          {"change", finding.advice.text}});
        }
    }
}

}  // namespace

/// They stop in the opposite order, which is the order of a win's way.
struct Service::Parts {
    Options roles;
    Settings at_start;
    Settings last_read = at_start;
    std::atomic<bool> outdated{false};
    /// Null without the gateway.
    std::shared_ptr<login::Verifier> verifier;
    Published<std::vector<Webhook>> webhooks;

    std::jthread doctor;
    std::jthread notifier;
    std::jthread till;
    std::jthread keeper;
    std::jthread writer;
    std::jthread relay;
    std::optional<api::Front> server;
};

Service::Service(const Settings& settings, const Options& options)
    : log_{settings.log.format == "json" ? log::Format::json : log::Format::text},
      parts_{new Parts{options, settings}} {
    log::choose(settings.log.level, settings.log.orders);
    auto stores = store_options(settings);
    stores.on_newer_schema = [&outdated = parts_->outdated] {
        if (outdated.exchange(true)) return;
        log::error("newer_schema");
        kill(getpid(), SIGTERM);
    };
    auto http = front_options(settings, options, stores);
    check_ca_files(settings, options);
    if (http.gateway) {
        http.gateway->verifier = parts_->verifier = std::make_shared<login::Verifier>(http.server.threads);
        parts_->verifier->configure(login_options(settings));
    }
    check_stores(stores);
    try {
        parts_->server.emplace(http);
        log::info("listening", {{"address", to_string({settings.http.listen.host, port()})},
                                {"version", SECKILL_VERSION}});
    } catch (const std::system_error& error) {
        // The other roles may share their settings file with a gateway on this machine.
        if (options.gateway || error.code() != std::errc::address_in_use) throw;
        log::warn("no_health_routes", {{"cause", error.what()}});
    }
    parts_->webhooks.set(settings.webhooks);
    if (options.gateway) parts_->till = orders::start_till(stores);
    if (options.relay) parts_->relay = carry::start_relay(stores);
    if (options.writer) parts_->writer = carry::start_writer(stores);
    if (options.keeper)
        parts_->keeper = keeper::start_keeper(stores, settings.keeper.lease, parts_->webhooks);
    if (options.notifier) {
        const auto render = [zone = http.site.zone](const auto& event) { return api::to_json(event, zone); };
        parts_->notifier =
            webhooks::start_notifier({stores, parts_->webhooks, {render, render}, settings.keeper.lease});
    }
    parts_->doctor =
        start_thread("doctor", [stores](const std::stop_token& stop) { log_findings(stores, stop); });
}

Service::~Service() {
    log::info("stopping");
    parts_.reset();
    log::info("stopped");
}

void Service::reload(const std::function<Settings()>& read) {
    const bool reloaded = try_and_log("reload_failed", [&] {
        const auto settings = read();
        auto on_these_loops = settings;  // `limit.waiting` is shared out among those that run.
        on_these_loops.http.threads = parts_->at_start.http.threads;
        const auto http = front_options(on_these_loops, parts_->roles, store_options(settings));
        check_ca_files(settings, parts_->roles);
        // This is the last step that can find a fault, and the first that changes anything.
        if (parts_->verifier) parts_->verifier->configure(login_options(settings));
        if (parts_->server) parts_->server->reload(http);
        parts_->webhooks.set(settings.webhooks);
        log::choose(settings.log.level, settings.log.orders);

        auto waiting = changed_keys(parts_->at_start, settings);
        std::erase_if(waiting, is_reloadable);
        if (!waiting.empty())
            log::warn("restart_needed", {{"keys", fmt::to_string(fmt::join(waiting, ","))}});
        auto changed = changed_keys(std::exchange(parts_->last_read, settings), settings);
        std::erase_if(changed, std::not_fn(is_reloadable));
        log::info("reloaded", {{"changed", fmt::to_string(fmt::join(changed, ","))}});
    });
    reload_failed = reloaded ? 0 : 1;
}

bool Service::found_newer_schema() const {
    return parts_->outdated;
}

std::uint16_t Service::port() const {
    return parts_->server ? parts_->server->port() : 0;
}

}  // namespace seckill::cli
