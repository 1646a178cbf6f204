#include "metrics/metrics.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "metrics/log.hpp"

namespace seckill::metrics {

void Counter::add(std::int64_t amount) {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t shard = threads++ % std::tuple_size_v<decltype(shards_)>;
    shards_[shard].value.fetch_add(amount, std::memory_order_relaxed);
}

std::int64_t Counter::value() const {
    std::int64_t sum = 0;
    for (const auto& shard : shards_) sum += shard.value.load(std::memory_order_relaxed);
    return sum;
}

void Histogram::observe(std::int64_t value) {
    buckets_.at(std::ranges::lower_bound(bounds_, value) - bounds_.begin()).add();
    sum_.add(value);
}

void Histogram::print(std::string& out, std::string_view name, std::string_view labels, double unit) const {
    std::int64_t count = 0;
    for (std::size_t bucket = 0; bucket <= bounds_.size(); ++bucket) {
        count += buckets_[bucket].value();
        const auto bound = bucket < bounds_.size()
                               ? fmt::format("{:g}", static_cast<double>(bounds_[bucket]) * unit)
                               : "+Inf";
        out += fmt::format("seckill_{}_bucket{{{}{}le=\"{}\"}} {}\n", name, labels, labels.empty() ? "" : ",",
                           bound, count);
    }
    const auto braced = labels.empty() ? "" : fmt::format("{{{}}}", labels);
    out += fmt::format("seckill_{}_sum{} {}\n", name, braced, static_cast<double>(sum_.value()) * unit);
    out += fmt::format("seckill_{}_count{} {}\n", name, braced, count);
}

void Link::up() {
    if (state_ != State::up && state_.exchange(State::up) == State::down)
        log::info("connected", {{"server", server_}});
}

void Link::down(std::string_view cause) {
    if (state_.exchange(State::down) != State::down)
        log::warn("disconnected", {{"server", server_}, {"cause", cause}});
}

Metrics& all() {
    static Metrics metrics;
    return metrics;
}

std::string render(const Metrics& metrics) {
    std::string out;
    std::string_view family;
    const auto begin = [&](std::string_view name, std::string_view type, std::string_view help) {
        family = name;
        out += fmt::format("# HELP seckill_{0} {2}\n# TYPE seckill_{0} {1}\n", name, type, help);
    };
    const auto labelled = [&](std::string_view label, std::string_view text, std::int64_t value) {
        out += fmt::format("seckill_{}{{{}=\"{}\"}} {}\n", family, label, text, value);
    };
    const auto single = [&](std::string_view name, std::int64_t value, std::string_view help) {
        begin(name, name.ends_with("_total") ? "counter" : "gauge", help);
        out += fmt::format("seckill_{} {}\n", name, value);
    };

    begin("build_info", "gauge", "The version of this program.");
    labelled("version", SECKILL_VERSION, 1);
    begin("replies_total", "counter", "Replies to purchases.");
    for (std::size_t at = 0; at < metrics.replies.size(); ++at) {
        labelled("code", domain::outcome_names[at], metrics.replies[at].value());
    }
    begin("purchase_duration_seconds", "histogram", "From reading a purchase to its verdict.");
    metrics.purchase_microseconds.print(out, family, "", 1e-6);
    begin("batch_size", "histogram", "Buyers or orders that crossed a hop together.");
    metrics.session_batch.print(out, family, R"(hop="session")");
    metrics.admit_batch.print(out, family, R"(hop="admit")");
    metrics.relay_batch.print(out, family, R"(hop="relay")");
    metrics.write_batch.print(out, family, R"(hop="write")");
    begin("backlog", "gauge", "Waiting requests, outbox entries, queued messages, and orders without a row.");
    labelled("hop", "waiting", metrics.waiting);
    labelled("hop", "outbox", metrics.outbox_entries);
    labelled("hop", "queue", metrics.queue_messages);
    labelled("hop", "unstored", metrics.unstored_orders);
    begin("connected", "gauge", "Whether the last dealing with a server succeeded.");
    for (const auto* link : {&metrics.redis, &metrics.rabbitmq, &metrics.mysql}) {
        if (link->used()) labelled("server", link->server(), link->connected() ? 1 : 0);
    }
    single("oldest_unstored_order_age_seconds", metrics.oldest_unstored_seconds,
           "Age of the oldest win without a row.");
    single("orders_stored_total", metrics.stored.value(), "Orders written to MySQL.");
    single("orders_rejected_total", metrics.rejected.value(), "Wins that MySQL could not honour.");
    single("orders_overdue_total", metrics.overdue.value(),
           "Wins that were stored from Redis, not from the queue.");
    single("orders_expired_total", metrics.expired.value(), "Orders that were not paid in time.");
    single("messages_parked_total", metrics.parked.value(), "Unreadable messages that were set aside.");
    single("parked_messages", metrics.parked_messages, "Messages that lie parked.");
    single("owed_releases", metrics.owed_releases, "Freed units that are not on sale again yet.");
    single("rebuilds_total", metrics.rebuilds.value(), "Sales that were rebuilt in Redis from MySQL.");
    single("locks_lost_total", metrics.locks_lost.value(), "Times that the keeper lost its lock.");
    single("http_connections", metrics.http_connections, "Open HTTP connections.");
    return out;
}

}  // namespace seckill::metrics
