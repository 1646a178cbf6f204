#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include <fmt/core.h>

#include "base/metrics.hpp"

namespace seckill::webhooks {

/// A metric with one series for each webhook. Their names need no escaping.
class WebhookMetric : public metrics::Metric {
public:
    WebhookMetric(std::string_view type, std::string_view name, std::string_view help)
        : Metric{type, {name, help}}, name_{name} {}

    void add(const std::string& webhook, std::int64_t amount) {
        const std::scoped_lock lock{mutex_};
        values_[webhook] += amount;
    }

    void set_all(std::map<std::string, std::int64_t> values) {
        const std::scoped_lock lock{mutex_};
        values_ = std::move(values);
    }

private:
    void print(std::string& out) const override {
        const std::scoped_lock lock{mutex_};
        for (const auto& [webhook, value] : values_)
            out += fmt::format("seckill_{}{{webhook=\"{}\"}} {}\n", name_, webhook, value);
    }

    std::string_view name_;
    mutable std::mutex mutex_;
    std::map<std::string, std::int64_t> values_;
};

}  // namespace seckill::webhooks
