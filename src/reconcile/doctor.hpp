#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/stores.hpp"

namespace seckill::reconcile {

struct Finding {
    enum class Level : std::uint8_t { ok, unknown, problem };

    Level level = Level::ok;
    std::string subject;
    std::string_view check;
    std::string detail;
    /// For a problem: the promise at risk, and what to change.
    std::string_view promise;
    std::string advice;
};

/// Each checks one server and its settings against the promises. None throws.
std::vector<Finding> check_redis(Stores& stores);
std::vector<Finding> check_mysql(Stores& stores);
std::vector<Finding> check_rabbitmq(Stores& stores);

// What the checks have in common.

inline constexpr std::string_view never_oversold = "1 (never oversold)";
inline constexpr std::string_view yes_means_yes = "2 (yes means yes)";
inline constexpr std::string_view never_undersold = "4 (never undersold)";

struct Report {
    std::string subject;
    std::vector<Finding> findings;

    void expect(bool fine, std::string_view check, std::string detail, std::string_view promise,
                std::string advice);
    void unknown(std::string_view check, std::string detail);
    void expect_clock(std::chrono::milliseconds offset);
};

/// What `examine` throws is reported as a server that cannot be reached.
std::vector<Finding> report_on(const std::string& server, std::string_view promise,
                               const std::function<void(Report&)>& examine);
std::pair<std::int64_t, std::int64_t> major_and_minor(std::string_view version);

}  // namespace seckill::reconcile
