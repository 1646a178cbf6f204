#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"

namespace seckill::doctor {

struct Finding {
    enum class Level : std::uint8_t { ok, unknown, problem };

    Level level = Level::ok;
    std::string subject;
    std::string_view check;
    std::string detail;
    /// For a problem: the promise at risk, and what to change. Otherwise there may be advice that buys speed.
    std::string_view promise;
    std::string advice;
};

/// Each checks one server and its settings against the promises. None changes data, and none throws.
std::vector<Finding> check_redis(Stores& stores);
std::vector<Finding> check_mysql(Stores& stores);
std::vector<Finding> check_rabbitmq(Stores& stores);

/// All of those checks, and then trials with keys and a row of their own, which they remove again.
std::vector<Finding> check_and_try_servers(Stores& stores);

// What the checks have in common.

/// The trials do what a sale does, for the faults that no setting shows.
std::vector<Finding> try_redis(Stores& stores);
std::vector<Finding> try_mysql(Stores& stores);

inline constexpr std::string_view never_oversold = "1 (never oversold)";
inline constexpr std::string_view yes_means_yes = "2 (yes means yes)";
inline constexpr std::string_view never_undersold = "4 (never undersold)";
inline constexpr std::string_view paid_stays_paid = "6 (paid stays paid)";

struct Report {
    std::string subject;
    std::vector<Finding> findings;

    void expect(bool fine, std::string_view check, std::string detail, std::string_view promise,
                std::string advice);
    /// Runs `step`. What it throws is a problem, and makes the result false.
    bool expect_success(std::string_view check, std::string detail, std::string_view promise,
                        std::string advice, const std::function<void()>& step);
    void unknown(std::string_view check, std::string detail);
    void expect_clock(std::chrono::milliseconds offset);
};

/// What `examine` throws is reported as a server that cannot be reached.
std::vector<Finding> report_on(const std::string& server, std::string_view promise,
                               const std::function<void(Report&)>& examine);
std::pair<std::int64_t, std::int64_t> major_and_minor(std::string_view version);

}  // namespace seckill::doctor
