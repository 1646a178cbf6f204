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
           std::ranges::find(checks, finding.check.text) != checks.end();
}

}  // namespace

Phrase name_of(Promise promise) {
    switch (promise) {
        case Promise::never_oversold:
            return phrase("1 (never oversold)", "1（不超卖）");
        case Promise::yes_means_yes:
            return phrase("2 (yes means yes)", "2（说抢到就是抢到）");
        case Promise::never_undersold:
            return phrase("4 (never undersold)", "4（不少卖）");
        case Promise::paid_stays_paid:
            return phrase("6 (paid stays paid)", "6（付了就是付了）");
    }
    return {};
}

void Report::pass(Phrase check, Phrase detail, Phrase advice_for_speed) {
    findings.push_back(
        {Finding::Level::ok, subject, std::move(check), std::move(detail), {}, std::move(advice_for_speed)});
}

void Report::expect(bool fine, Phrase check, Phrase detail, Promise promise, Phrase advice) {
    if (fine) return pass(std::move(check), std::move(detail));
    findings.push_back({Finding::Level::problem, subject, std::move(check), std::move(detail),
                        name_of(promise), std::move(advice)});
}

bool Report::expect_success(Phrase check, Phrase detail, Promise promise, Phrase advice,
                            const std::function<void()>& step) {
    bool succeeded = true;
    try {
        step();
    } catch (const std::exception& error) {
        succeeded = false;
        detail = verbatim(error.what());
    }
    expect(succeeded, std::move(check), std::move(detail), promise, std::move(advice));
    return succeeded;
}

void Report::unknown(Phrase check, Phrase detail) {
    findings.push_back({Finding::Level::unknown, subject, std::move(check), std::move(detail)});
}

void Report::expect_clock(std::chrono::milliseconds offset) {
    expect(abs(offset) < std::chrono::seconds{2}, phrase("clock", "时钟"),
           phrase("{} ms from this machine's", "与本机相差 {} 毫秒", offset.count()),
           Promise::never_undersold,
           phrase("run NTP on every machine: windows, deadlines and overdue wins compare these clocks",
                  "请在每台机器上运行 NTP：活动时间、支付期限和超时判断都依赖这些时钟"));
}

std::vector<Finding> report_on(const std::string& server, Promise promise,
                               const std::function<void(Report&)>& examine) {
    Report report{.subject = server};
    try {
        examine(report);
    } catch (const std::exception& error) {
        report.subject = server;
        report.expect(false, phrase("reachable", "连接"), verbatim(error.what()), promise,
                      phrase("start the server, or correct {}.url", "请启动该服务器，或更正 {}.url", server));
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
