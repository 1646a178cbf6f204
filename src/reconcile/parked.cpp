#include "reconcile/parked.hpp"

#include "hmdp/queue.hpp"
#include "store/rabbitmq/publisher.hpp"
#include "store/rabbitmq/queues.hpp"

namespace seckill::reconcile {

void for_parked(const rabbitmq::Options& options, const std::function<void(const Parked&)>& visit) {
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = hmdp::decode_either_format(body);
        visit({body, wins ? std::nullopt : std::optional<std::string>{wins.error()}});
        return false;
    });
}

Sifted replay_parked(const rabbitmq::Options& options) {
    rabbitmq::Publisher publisher{options, options.format->route};
    Sifted sifted;
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const auto wins = hmdp::decode_either_format(body);
        ++(wins ? sifted.taken : sifted.left);
        if (!wins) return false;
        publisher.send(line_messages(wins->line));
        publisher.send(options.format->encode(wins->claims));
        if (!publisher.confirmed(options.timeout)) throw rabbitmq::Error{"it has an alarm; try again later"};
        return true;
    });
    return sifted;
}

Sifted discard_parked(const rabbitmq::Options& options) {
    Sifted sifted;
    rabbitmq::Queues{options}.sift_parked([&](const std::string& body) {
        const bool unreadable = !hmdp::decode_either_format(body);
        ++(unreadable ? sifted.taken : sifted.left);
        return unreadable;
    });
    return sifted;
}

}  // namespace seckill::reconcile
