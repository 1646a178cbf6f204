#include <memory>

#include <fmt/core.h>

#include "broker/publisher.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "domain/text.hpp"

namespace seckill::cli {
namespace {

int list_parked(const broker::Options& options, bool json) {
    boost::json::array list;
    broker::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = domain::decode(body);
        const auto reason = wins ? "readable now" : wins.error();
        const auto text = domain::printable(body, json ? 65'536 : 200);
        if (!json) fmt::print("{} bytes, {}: {}\n", body.size(), reason, text);
        if (json)
            list.push_back(boost::json::object{{"bytes", body.size()}, {"reason", reason}, {"body", text}});
        return false;
    });
    if (json) print_json(list);
    return 0;
}

/// What is still unreadable stays, since it would only be parked again.
int replay_parked(const broker::Options& options) {
    broker::Publisher publisher{options, broker::orders_route(options.format)};
    int replayed = 0;
    int left = 0;
    broker::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = domain::decode(body);
        ++(wins ? replayed : left);
        if (wins) publisher.send(encode(*wins, options.format));
        if (wins && !publisher.confirmed(options.timeout))
            throw broker::Error{"it has an alarm; try again later"};
        return wins.has_value();
    });
    fmt::print("{} replayed, {} still unreadable\n", replayed, left);
    return 0;
}

int discard_parked(const broker::Options& options) {
    int discarded = 0;
    broker::Queues{options}.sift_parked([&](const std::string& body) {
        const bool unreadable = !domain::decode(body);
        if (unreadable) ++discarded;
        return unreadable;
    });
    fmt::print("{} discarded\n", discarded);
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
    replay.runs([replay] { return replay_parked(store_options(replay.settings()).rabbitmq); });
    auto discard = parked.add("discard", "Delete those that this release cannot read");
    discard.runs([discard] { return discard_parked(store_options(discard.settings()).rabbitmq); });
}

}  // namespace seckill::cli
