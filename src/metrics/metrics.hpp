#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "domain/activity.hpp"
#include "domain/verdict.hpp"

namespace seckill::metrics {

/// Threads add to cache lines of their own, so counting neither locks nor contends.
class Counter {
public:
    void add(std::int64_t amount = 1);
    [[nodiscard]] std::int64_t value() const;

private:
    struct alignas(64) Shard {
        std::atomic<std::int64_t> value{0};
    };
    std::array<Shard, 8> shards_;
};

using Gauge = std::atomic<std::int64_t>;

class Histogram {
public:
    explicit Histogram(std::span<const std::int64_t> bounds) : bounds_{bounds} {}

    void observe(std::int64_t value);
    /// `unit` is the printed value of 1.
    void print(std::string& out, std::string_view name, std::string_view labels, double unit = 1) const;

private:
    std::span<const std::int64_t> bounds_;
    std::array<Counter, 16> buckets_;
    Counter sum_;
};

/// How the last dealing with a kind of server went. It logs each change.
class Link {
public:
    explicit Link(std::string_view server) : server_{server} {}

    void up();
    void down(std::string_view cause);

    [[nodiscard]] std::string_view server() const { return server_; }
    [[nodiscard]] bool used() const { return state_ != State::unused; }
    [[nodiscard]] bool connected() const { return state_ == State::up; }

private:
    enum class State : std::uint8_t { unused, up, down };

    std::string_view server_;
    std::atomic<State> state_{State::unused};
};

inline constexpr std::array<std::int64_t, 7> batch_bounds{1, 4, 16, 64, 256, 1024, 4096};

/// Everything that `/metrics` shows; docs/alerts.md explains each.
struct Metrics {
    std::array<Counter, domain::outcome_names.size()> replies;
    Histogram purchase_microseconds{domain::latency_bounds};
    Histogram session_batch{batch_bounds};
    Histogram admit_batch{batch_bounds};
    Histogram relay_batch{batch_bounds};
    Histogram write_batch{batch_bounds};
    Counter stored;
    Counter rejected;
    Counter overdue;
    Counter expired;
    Counter parked;
    Counter rebuilds;
    Counter locks_lost;
    Gauge waiting;
    Gauge outbox_entries;
    Gauge queue_messages;
    Gauge parked_messages;
    Gauge unstored_orders;
    Gauge oldest_unstored_seconds;
    Gauge owed_releases;
    Gauge http_connections;
    Link redis{"redis"};
    Link rabbitmq{"rabbitmq"};
    Link mysql{"mysql"};
};

/// This process's figures.
Metrics& all();

/// In Prometheus's text format.
std::string render(const Metrics& metrics);

}  // namespace seckill::metrics
