#include <algorithm>
#include <array>
#include <memory>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "reconcile/doctor.hpp"

namespace seckill::cli {
namespace {

using reconcile::Finding;

std::string_view level_of(const Finding& finding) {
    constexpr std::array<std::string_view, 3> names{"ok", "unknown", "problem"};
    return names[static_cast<std::size_t>(finding.level)];
}

bool is_problem(const Finding& finding) {
    return finding.level == Finding::Level::problem;
}

void print_findings(const std::vector<Finding>& findings) {
    for (const auto& finding : findings) {
        fmt::print("{:<8} {:<22} {:<12} {}\n", level_of(finding), finding.subject, finding.check,
                   printable(finding.detail));
        if (is_problem(finding))
            fmt::print("{:<8} Promise {} is at risk: {}.\n", "", finding.promise, finding.advice);
    }
}

boost::json::array findings_as_json(const std::vector<Finding>& findings) {
    boost::json::array list;
    for (const auto& finding : findings) {
        boost::json::object item{{"level", level_of(finding)},
                                 {"server", finding.subject},
                                 {"check", finding.check},
                                 {"found", finding.detail}};
        if (is_problem(finding)) item.insert({{"promise", finding.promise}, {"change", finding.advice}});
        list.push_back(std::move(item));
    }
    return list;
}

}  // namespace

void add_doctor(Command root) {
    auto command = root.add("doctor", "Check the servers and their settings against the promises");
    const auto json = std::make_shared<bool>();
    command.flag("--json", *json, "Print JSON");
    command.runs([command, json] {
        Stores stores{store_options(command.settings())};
        const auto findings = reconcile::check_and_try_servers(stores);
        if (*json) {
            print_json(findings_as_json(findings));
        } else {
            print_findings(findings);
        }
        return std::ranges::any_of(findings, is_problem) ? 1 : 0;
    });
}

}  // namespace seckill::cli
