#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// A metric is a global variable beside the code that feeds it. docs/alerts.md explains each.
namespace seckill::metrics {

struct Description {
    /// Without `seckill_`.
    std::string_view name;
    std::string_view help;
    /// Such as `hop="admit"`.
    std::string label;
};

/// Lists itself for `render`.
class Metric {
public:
    Metric(std::string_view type, Description description);
    Metric(const Metric&) = delete;
    virtual ~Metric() = default;

protected:
    void print_sample(std::string& out, double value, std::string_view suffix = {},
                      std::string_view bucket = {}) const;

private:
    friend std::string render();
    virtual void print(std::string& out) const = 0;

    std::string_view type_;
    Description description_;
};

/// Threads add to cache lines of their own, so counting neither locks nor contends.
class Sum {
public:
    void add(std::int64_t amount = 1);
    [[nodiscard]] std::int64_t value() const;

private:
    struct alignas(64) Shard {
        std::atomic<std::int64_t> value{0};
    };
    std::array<Shard, 8> shards_;
};

class Counter : public Metric, public Sum {
public:
    explicit Counter(Description description) : Metric{"counter", std::move(description)} {}

private:
    void print(std::string& out) const override { print_sample(out, static_cast<double>(value())); }
};

class Gauge : public Metric, public std::atomic<std::int64_t> {
public:
    explicit Gauge(Description description) : Metric{"gauge", std::move(description)} {}
    using atomic::operator=;

private:
    void print(std::string& out) const override { print_sample(out, static_cast<double>(load())); }
};

class Histogram : public Metric {
public:
    /// `unit` is the printed value of 1.
    Histogram(Description description, std::span<const std::int64_t> bounds, double unit = 1)
        : Metric{"histogram", std::move(description)}, bounds_{bounds}, unit_{unit} {}

    void observe(std::int64_t value);

private:
    void print(std::string& out) const override;

    std::span<const std::int64_t> bounds_;
    double unit_;
    std::array<Sum, 16> buckets_;
    Sum sum_;
};

/// How the last dealing with a kind of server went. It logs each change.
class Link : public Metric {
public:
    explicit Link(std::string_view server);

    void up();
    void down(std::string_view cause);

    [[nodiscard]] std::string_view server() const { return server_; }
    [[nodiscard]] bool is_down() const { return state_ == State::down; }

private:
    enum class State : std::uint8_t { unused, up, down };

    void print(std::string& out) const override;

    std::string_view server_;
    std::atomic<State> state_{State::unused};
};

/// Two families that have a member at each hop.
Histogram batch_size(std::string_view hop);
Gauge backlog(std::string_view hop);

/// Every metric, in Prometheus's text format.
std::string render();

}  // namespace seckill::metrics
