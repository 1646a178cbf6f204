#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "api/routes/service.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "doctor/doctor.hpp"

namespace seckill::cli {
namespace {

using doctor::Finding;

bool is_problem(const Finding& finding) {
    return finding.level == Finding::Level::problem;
}

void print_findings(const std::vector<Finding>& findings) {
    for (const auto& finding : findings) {
        fmt::print("{:<8} {:<22} {:<12} {}\n", api::level_of(finding), finding.subject, finding.check.text,
                   printable(finding.detail.text));
        if (is_problem(finding)) {
            fmt::print("{:<8} Promise {} is at risk: {}.\n", "", finding.promise.text, finding.advice.text);
        } else if (!finding.advice.text.empty()) {
            fmt::print("{:<8} To be faster: {}.\n", "", finding.advice.text);
        }
    }
}

}  // namespace

void add_doctor(Command root) {
    auto command = root.add("doctor", "Check the servers and their settings against the promises");
    const auto json = std::make_shared<bool>();
    command.flag("--json", *json, "Print JSON");
    command.runs([command, json] {
        Stores stores{store_options(command.settings())};
        const auto findings = doctor::check_and_try_servers(stores);
        if (*json) {
            print_json(api::findings_json(findings));
        } else {
            print_findings(findings);
        }
        return std::ranges::any_of(findings, is_problem) ? 1 : 0;
    });
}

}  // namespace seckill::cli
