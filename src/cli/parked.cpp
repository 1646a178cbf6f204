#include "carry/parked.hpp"

#include <memory>

#include <fmt/core.h>

#include "api/routes/service.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

int list_parked(const Settings& settings, bool json) {
    ReadyStores stores{settings};
    boost::json::array list;
    carry::for_parked(stores, [&](const carry::Parked& message) {
        if (json) {
            list.push_back(api::parked_json(message, 65'536));
        } else {
            fmt::print("{} bytes, {}: {}\n", message.body.size(), message.fault.value_or("readable now"),
                       printable(message.body, 200));
        }
    });
    if (json) print_json(list);
    return 0;
}

/// Adds the option that names another installation, and returns what reads it.
std::function<carry::From()> add_from(Command command, std::string_view help) {
    const auto identity = std::make_shared<std::int64_t>();
    command.option("--from", *identity, help);
    return [identity] { return *identity == 0 ? std::nullopt : carry::From{*identity}; };
}

}  // namespace

void add_parked(Command root) {
    auto parked = root.add("parked", "Messages that could not be read, or were another installation's");
    auto list = parked.add("list", "Show them, with the reason");
    const auto json = std::make_shared<bool>();
    list.flag("--json", *json, "Print JSON");
    list.runs([list, json] { return list_parked(list.settings(), *json); });
    auto replay = parked.add("replay", "Queue again those that this release can read");
    replay.runs(
        [replay, from = add_from(replay, "Store those of the installation with this number as our own")] {
            ReadyStores stores{replay.settings()};
            const auto [replayed, left] = carry::replay_parked(stores, from());
            fmt::print("{} replayed, {} still unreadable\n", replayed, left);
            return 0;
        });

    auto discard = parked.add("discard", "Delete those that this release cannot read");
    discard.runs(
        [discard, from = add_from(discard, "Delete those of the installation with this number instead")] {
            ReadyStores stores{discard.settings()};
            fmt::print("{} discarded\n", carry::discard_parked(stores, from()).taken);
            return 0;
        });
}

}  // namespace seckill::cli
