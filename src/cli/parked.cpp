#include "reconcile/parked.hpp"

#include <memory>

#include <fmt/core.h>

#include "api/routes/service.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"

namespace seckill::cli {
namespace {

int list_parked(const rabbitmq::Options& options, bool json) {
    boost::json::array list;
    reconcile::for_parked(options, [&](const reconcile::Parked& message) {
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

}  // namespace

void add_parked(Command root) {
    auto parked = root.add("parked", "Messages that could not be read");
    auto list = parked.add("list", "Show them, with the reason");
    const auto json = std::make_shared<bool>();
    list.flag("--json", *json, "Print JSON");
    list.runs([list, json] { return list_parked(store_options(list.settings()).rabbitmq, *json); });
    auto replay = parked.add("replay", "Queue again those that this release can read");
    replay.runs([replay] {
        const auto [replayed, left] = reconcile::replay_parked(store_options(replay.settings()).rabbitmq);
        fmt::print("{} replayed, {} still unreadable\n", replayed, left);
        return 0;
    });
    auto discard = parked.add("discard", "Delete those that this release cannot read");
    discard.runs([discard] {
        fmt::print("{} discarded\n",
                   reconcile::discard_parked(store_options(discard.settings()).rabbitmq).taken);
        return 0;
    });
}

}  // namespace seckill::cli
