#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrase.hpp"
#include "journal/stores.hpp"

namespace seckill::doctor {

enum class Promise : std::uint8_t { never_oversold, yes_means_yes, never_undersold, paid_stays_paid };

/// `1 (never oversold)`.
Phrase name_of(Promise promise);

struct Finding {
    enum class Level : std::uint8_t { ok, unknown, problem };

    Level level = Level::ok;
    std::string subject;
    Phrase check;
    Phrase detail;
    /// For a problem: the promise at risk, and what to change. Otherwise there may be advice that buys speed.
    Phrase promise;
    Phrase advice;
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

using enum Promise;

struct Report {
    std::string subject;
    std::vector<Finding> findings;

    void pass(Phrase check, Phrase detail, Phrase advice_for_speed = {});
    void expect(bool fine, Phrase check, Phrase detail, Promise promise, Phrase advice);
    /// Runs `step`. What it throws is a problem, and makes the result false.
    bool expect_success(Phrase check, Phrase detail, Promise promise, Phrase advice,
                        const std::function<void()>& step);
    void unknown(Phrase check, Phrase detail);
    void expect_clock(std::chrono::milliseconds offset);
};

/// What `examine` throws is reported as a server that cannot be reached.
std::vector<Finding> report_on(const std::string& server, Promise promise,
                               const std::function<void(Report&)>& examine);
std::pair<std::int64_t, std::int64_t> major_and_minor(std::string_view version);

}  // namespace seckill::doctor
