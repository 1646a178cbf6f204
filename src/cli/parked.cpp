#include <memory>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "hmdp/queue.hpp"
#include "store/rabbitmq/publisher.hpp"

namespace seckill::cli {
namespace {

int list_parked(const rabbitmq::Options& options, bool json) {
    boost::json::array list;
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = hmdp::decode_either_format(body);
        const auto reason = wins ? "readable now" : wins.error();
        const auto text = printable(body, json ? 65'536 : 200);
        if (!json) fmt::print("{} bytes, {}: {}\n", body.size(), reason, text);
        if (json)
            list.push_back(boost::json::object{{"bytes", body.size()}, {"reason", reason}, {"body", text}});
        return false;
    });
    if (json) print_json(list);
    return 0;
}

/// What is still unreadable stays, since it would only be parked again.
int replay_parked(const rabbitmq::Options& options) {
    rabbitmq::Publisher publisher{options, options.format->route};
    int replayed = 0;
    int left = 0;
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = hmdp::decode_either_format(body);
        ++(wins ? replayed : left);
        if (wins) publisher.send(line_messages(wins->line));
        if (wins) publisher.send(options.format->encode(wins->claims));
        if (wins && !publisher.confirmed(options.timeout))
            throw rabbitmq::Error{"it has an alarm; try again later"};
        return wins.has_value();
    });
    fmt::print("{} replayed, {} still unreadable\n", replayed, left);
    return 0;
}

int discard_parked(const rabbitmq::Options& options) {
    int discarded = 0;
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const bool unreadable = !hmdp::decode_either_format(body);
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
