#include "base/metrics.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/log.hpp"

namespace seckill::metrics {
namespace {

/// By name. It changes only before `main`.
std::multimap<std::string_view, const Metric*>& registry() {
    static std::multimap<std::string_view, const Metric*> metrics;
    return metrics;
}

}  // namespace

Metric::Metric(std::string_view type, Description description)
    : type_{type}, description_{std::move(description)} {
    registry().emplace(description_.name, this);
}

void Metric::print_sample(std::string& out, double value, std::string_view suffix,
                          std::string_view bucket) const {
    auto labels = description_.label;
    if (!bucket.empty()) labels += fmt::format(R"({}le="{}")", labels.empty() ? "" : ",", bucket);
    out += fmt::format("seckill_{}{}{} {}\n", description_.name, suffix,
                       labels.empty() ? "" : "{" + labels + "}", value);
}

void Sum::add(std::int64_t amount) {
    static std::atomic<std::size_t> threads{0};
    thread_local const std::size_t shard = threads++ % std::tuple_size_v<decltype(shards_)>;
    shards_[shard].value.fetch_add(amount, std::memory_order_relaxed);
}

std::int64_t Sum::value() const {
    std::int64_t sum = 0;
    for (const auto& shard : shards_) sum += shard.value.load(std::memory_order_relaxed);
    return sum;
}

void Histogram::observe(std::int64_t value) {
    buckets_.at(std::ranges::lower_bound(bounds_, value) - bounds_.begin()).add();
    sum_.add(value);
}

void Histogram::print(std::string& out) const {
    double count = 0;
    for (std::size_t at = 0; at <= bounds_.size(); ++at) {
        count += static_cast<double>(buckets_[at].value());
        print_sample(
            out, count, "_bucket",
            at < bounds_.size() ? fmt::format("{:g}", static_cast<double>(bounds_[at]) * unit_) : "+Inf");
    }
    print_sample(out, static_cast<double>(sum_.value()) * unit_, "_sum");
    print_sample(out, count, "_count");
}

Link::Link(std::string_view server)
    : Metric{"gauge",
             {"connected", "Whether the last dealing with a server succeeded.",
              fmt::format(R"(server="{}")", server)}},
      server_{server} {}

void Link::up() {
    if (state_ != State::up && state_.exchange(State::up) == State::down)
        log::info("connected", {{"server", server_}});
}

void Link::down(std::string_view cause) {
    if (state_.exchange(State::down) != State::down)
        log::warn("disconnected", {{"server", server_}, {"cause", cause}});
}

void Link::print(std::string& out) const {
    if (state_ != State::unused) print_sample(out, is_down() ? 0 : 1);
}

Histogram batch_size(std::string_view hop) {
    static constexpr std::array<std::int64_t, 7> bounds{1, 4, 16, 64, 256, 1024, 4096};
    return {{"batch_size", "Buyers or orders that crossed a hop together.", fmt::format(R"(hop="{}")", hop)},
            bounds};
}

Gauge backlog(std::string_view hop) {
    return Gauge{{"backlog", "Waiting requests, outbox entries, queued messages, and orders without a row.",
                  fmt::format(R"(hop="{}")", hop)}};
}

std::string render() {
    std::string out =
        "# HELP seckill_build_info The version of this program.\n# TYPE seckill_build_info gauge\n"
        "seckill_build_info{version=\"" SECKILL_VERSION "\"} 1\n";
    std::string_view family;
    for (const auto& [name, metric] : registry()) {
        if (std::exchange(family, name) != name)
            out += fmt::format("# HELP seckill_{0} {1}\n# TYPE seckill_{0} {2}\n", name,
                               metric->description_.help, metric->type_);
        metric->print(out);
    }
    return out;
}

}  // namespace seckill::metrics
