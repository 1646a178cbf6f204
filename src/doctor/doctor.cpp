#include "doctor/doctor.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill::doctor {
namespace {

/// After such a problem a trial would only report the same cause again, in worse words.
bool would_fail_a_trial(const Finding& finding) {
    constexpr std::array<std::string_view, 6> checks{"reachable", "version", "role",
                                                     "topology",  "schema",  "binlog"};
    return finding.level == Finding::Level::problem &&
           std::ranges::find(checks, finding.check) != checks.end();
}

}  // namespace

void Report::expect(bool fine, std::string_view check, std::string detail, std::string_view promise,
                    std::string advice) {
    findings.push_back(fine ? Finding{Finding::Level::ok, subject, check, std::move(detail)}
                            : Finding{Finding::Level::problem, subject, check, std::move(detail), promise,
                                      std::move(advice)});
}

bool Report::expect_success(std::string_view check, std::string detail, std::string_view promise,
                            std::string advice, const std::function<void()>& step) {
    bool succeeded = true;
    try {
        step();
    } catch (const std::exception& error) {
        succeeded = false;
        detail = error.what();
    }
    expect(succeeded, check, std::move(detail), promise, std::move(advice));
    return succeeded;
}

void Report::unknown(std::string_view check, std::string detail) {
    findings.push_back({Finding::Level::unknown, subject, check, std::move(detail)});
}

void Report::expect_clock(std::chrono::milliseconds offset) {
    expect(abs(offset) < std::chrono::seconds{2}, "clock",
           fmt::format("{} ms from this machine's", offset.count()), never_undersold,
           "run NTP on every machine: windows, deadlines and overdue wins compare these clocks");
}

std::vector<Finding> report_on(const std::string& server, std::string_view promise,
                               const std::function<void(Report&)>& examine) {
    Report report{.subject = server};
    try {
        examine(report);
    } catch (const std::exception& error) {
        report.subject = server;
        report.expect(false, "reachable", error.what(), promise,
                      fmt::format("start the server, or correct {}.url", server));
    }
    return report.findings;
}

std::pair<std::int64_t, std::int64_t> major_and_minor(std::string_view version) {
    const auto take = [&] {
        const auto digits = version.substr(0, version.find_first_not_of("0123456789"));
        version.remove_prefix(std::min(version.size(), digits.size() + 1));
        return parse_integer(digits).value_or(0);
    };
    const auto major = take();
    return {major, take()};
}

std::vector<Finding> check_and_try_servers(Stores& stores) {
    std::vector<Finding> findings;
    // Returns whether the server is worth a trial.
    const auto add = [&](std::vector<Finding> more) {
        const bool usable = std::ranges::none_of(more, would_fail_a_trial);
        std::ranges::move(more, std::back_inserter(findings));
        return usable;
    };
    if (add(check_redis(stores))) add(try_redis(stores));
    add(check_rabbitmq(stores));
    if (add(check_mysql(stores))) add(try_mysql(stores));
    return findings;
}

}  // namespace seckill::doctor
