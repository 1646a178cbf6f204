#include "cli/connections.hpp"

#include <fstream>

#include <fmt/core.h>

#include "hmdp/queue.hpp"
#include "journal/installation.hpp"
#include "model/denial.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::cli {
namespace {

/// A certificate with a plain URL is a mistake that would otherwise pass for encryption.
std::string checked_ca_file(std::string_view section, const std::string& file, bool tls) {
    if (file.empty()) return file;
    const auto key = fmt::format("{}.ca_file", section);
    if (!tls)
        throw Invalid{
            key, fmt::format("is set, but {}.url does not ask for TLS: add an s to its scheme", section)};
    if (!std::ifstream{file}) throw Invalid{key, "cannot be read: " + file};
    return file;
}

redis::Options redis_options(const Settings::Redis& settings) {
    redis::Options options;
    try {
        options = redis::parse_url(settings.url);
    } catch (const std::invalid_argument& error) {
        throw Invalid{"redis.url", fmt::format("is wrong: {}", error.what())};
    }
    options.ca_file =
        checked_ca_file("redis", settings.ca_file.empty() ? options.ca_file : settings.ca_file, options.tls);
    options.connect_timeout = options.reply_timeout = settings.timeout;
    options.curiosity = redis::Curiosity::durability;
    return options;
}

}  // namespace

StoreOptions store_options(const Settings& settings) {
    if (const auto& beacon = settings.draw.beacon;
        !beacon.empty() && !beacon.starts_with("https://") && !beacon.starts_with("http://"))
        throw Invalid{"draw.beacon", "must start with https:// or http://"};
    const auto mysql = parse_mysql_url(settings.mysql.url);
    const auto rabbitmq = rabbitmq::parse_url(settings.rabbitmq.url);
    const auto& currency = settings.shop.currency;
    return {.redis = {.redis = redis_options(settings.redis),
                      .vouching = Vouching{{.replicas = settings.redis.replicas,
                                            .hmdp_format = settings.rabbitmq.format == "hmdp"}}},
            .mysql = {.url = mysql,
                      .ca_file = checked_ca_file("mysql", settings.mysql.ca_file, mysql.tls),
                      .timeout = std::chrono::ceil<std::chrono::seconds>(settings.mysql.timeout),
                      .zone_setting = settings.shop.time_zone,
                      .zone = Zone{settings.shop.time_zone},
                      .currency_setting = currency,
                      .currency = currency.empty() ? Currency{} : Currency{currency}},
            .rabbitmq = {.url = rabbitmq,
                         .ca_file = checked_ca_file("rabbitmq", settings.rabbitmq.ca_file, rabbitmq.tls),
                         .format = settings.rabbitmq.format == "hmdp" ? &hmdp::queue_format
                                                                      : &rabbitmq::batch_format,
                         .timeout = settings.rabbitmq.timeout},
            .policy = {.beside_hmdp = settings.shop.shared,
                       .overdue = settings.keeper.overdue,
                       .retain = settings.keeper.retain,
                       .journal_bytes = std::int64_t{settings.redis.journal_megabytes} << 20U,
                       .id_prefix = settings.shop.id_counter,
                       .id_date_separator = settings.shop.id_counter_date == "yyyyMMdd" ? "" : ":",
                       .beacon = settings.draw.beacon,
                       .notice = settings.draw.notice}};
}

ReadyStores::ReadyStores(const Settings& settings) : Stores{store_options(settings)} {
    require_current_schema(mysql.connection());
    refuse_foreign_stores(*this);
}

}  // namespace seckill::cli
