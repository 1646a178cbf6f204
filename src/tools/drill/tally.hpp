#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "model/ids.hpp"

namespace seckill::cli::drill {

using Seconds = std::chrono::duration<double>;

/// Any number of durations in constant memory, to within 1%.
class Latencies {
public:
    void add(Seconds latency);
    [[nodiscard]] Seconds at(double quantile) const;
    [[nodiscard]] std::int64_t count() const { return count_; }

private:
    std::array<std::int64_t, 2048> buckets_{};
    std::int64_t count_ = 0;
};

class Counts {
public:
    void add(std::string_view name, std::int64_t more = 1);
    [[nodiscard]] const auto& all() const { return counts_; }

private:
    std::map<std::string, std::int64_t, std::less<>> counts_;
};

/// All that the crowd was told.
struct Tally {
    struct Win {
        BuyerId buyer{};
        std::int64_t quantity = 1;
        bool paid = false;
    };

    std::unordered_map<OrderId, Win> wins;
    /// Order ids that were given to a second buyer.
    std::int64_t repeated_ids = 0;
    /// The fewest units that a buyer asked for in vain.
    std::int64_t smallest_refused = INT64_MAX;
    /// Units that winners gave back while others were still asking.
    std::int64_t returned_units = 0;
    /// Buyers who once got `unconfirmed`, or no reply.
    std::unordered_set<BuyerId> unsure;

    /// By `won`, a refusal's code, `http_502` and its like, or `no_reply`.
    Counts replies;
    Counts payments;
    Latencies latencies;
    /// Until the last buyer had a final answer.
    Seconds buying{};
};

}  // namespace seckill::cli::drill
