#include "reconcile/doctor.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace seckill::reconcile {

void Report::expect(bool fine, std::string_view check, std::string detail, std::string_view promise,
                    std::string advice) {
    findings.push_back(fine ? Finding{Finding::Level::ok, subject, check, std::move(detail)}
                            : Finding{Finding::Level::problem, subject, check, std::move(detail), promise,
                                      std::move(advice)});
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

std::vector<Finding> check_rabbitmq(Stores& stores) {
    return report_on("rabbitmq", yes_means_yes, [&](Report& report) {
        const auto version = stores.queues.server_version();
        report.expect(major_and_minor(version) >= std::pair{3L, 10L}, "version", version, yes_means_yes,
                      "upgrade to RabbitMQ 3.10 or newer");
        const auto [messages, consumers] = stores.queues.orders();
        report.expect(messages == 0 || consumers > 0, "queue",
                      fmt::format("{} messages, {} consumers", messages, consumers), yes_means_yes,
                      "run a process with the writer role");
        const auto parked = stores.queues.parked().messages;
        report.expect(parked == 0, "parked", fmt::format("{} messages", parked), yes_means_yes,
                      "look at them with `seckill parked list`");
        const auto alarm = stores.queues.alarm();
        report.expect(!alarm, "alarm", alarm.value_or("none"), yes_means_yes,
                      "free memory or disk on the broker: wins wait in Redis until then");
    });
}

}  // namespace seckill::reconcile
