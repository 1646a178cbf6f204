#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "api/routes/webhooks.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "settings/words.hpp"

namespace seckill::cli {
namespace {

void print_webhook_table(const boost::json::array& webhooks) {
    if (webhooks.empty()) {
        fmt::print("There are no webhooks; add [[webhooks]] to the settings.\n");
        return;
    }
    std::size_t width = 4;
    for (const auto& webhook : webhooks) width = std::max(width, webhook.at("name").as_string().size());
    constexpr std::string_view line = "{:<{}}  {:<11}  {:>10}  {:>10}  {:>7}  {}\n";
    fmt::print(line, "NAME", width, "STATE", "DELIVERED", "LAG", "SECONDS", "LAST ERROR");
    for (const auto& webhook : webhooks) {
        const auto text = [&](std::string_view field) {
            return std::string_view{webhook.at(field).as_string()};
        };
        const bool failed = webhook.as_object().contains("lastError");
        fmt::print(line, text("name"), width, text("state"), webhook.at("delivered").as_int64(),
                   webhook.at("lag").as_int64(), webhook.at("lagSeconds").as_int64(),
                   failed ? fmt::format("{} {}", text("errorTime"), text("lastError")) : "-");
    }
}

int show_webhooks(const Settings& settings, bool json) {
    ReadyStores stores{settings};
    const auto& zone = stores.mysql.options().zone;
    boost::json::array list;
    for (const auto& status : webhooks::webhook_statuses(stores.mysql, webhook_names(settings)))
        list.push_back(api::webhook_json(status, zone));
    if (json) {
        print_json(list);
    } else {
        print_webhook_table(list);
    }
    return 0;
}

int rewind_webhook(const Settings& settings, const std::string& name, const std::string& sequence) {
    const auto next_event = parse_whole_number(sequence);
    if (next_event ? *next_event < 0 : lowercase_word(sequence) != "now")
        throw UsageError{"SEQUENCE must be an event's number, or now"};

    ReadyStores stores{settings};
    std::vector<std::string> known;
    for (const auto& status : webhooks::webhook_statuses(stores.mysql, webhook_names(settings)))
        known.push_back(status.cursor.name);
    if (std::ranges::count(known, name) == 0) {
        throw UsageError{
            fmt::format("there is no webhook {}{}", printable(name),
                        known.empty() ? "" : "; did you mean " + nearest_word(name, known) + "?")};
    }
    fmt::print("{} goes on from event {}\n", name, webhooks::rewind_webhook(stores.mysql, name, next_event));
    return 0;
}

}  // namespace

void add_webhook(Command root) {
    auto webhook = root.add("webhook", "The shop's endpoints that are told of events");

    auto list = webhook.add("list", "Show each one's lag and last error");
    const auto json = std::make_shared<bool>();
    list.flag("--json", *json, "Print JSON");
    list.runs([list, json] { return show_webhooks(list.settings(), *json); });

    auto rewind = webhook.add("rewind", "Send again, from an event on");
    const auto name = std::make_shared<std::string>();
    const auto sequence = std::make_shared<std::string>();
    rewind.option("NAME", *name, "The webhook", Command::Need::required);
    rewind.option("SEQUENCE", *sequence, "The first event to send; 0 for the oldest, now to skip all so far",
                  Command::Need::required);
    rewind.runs([rewind, name, sequence] { return rewind_webhook(rewind.settings(), *name, *sequence); });
}

}  // namespace seckill::cli
