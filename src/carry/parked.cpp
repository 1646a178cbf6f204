#include "carry/parked.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"
#include "carry/mentions.hpp"
#include "hmdp/queue.hpp"
#include "journal/installation.hpp"
#include "store/rabbitmq/publisher.hpp"
#include "store/redis/turn.hpp"

namespace seckill::carry {
namespace {

/// Shows every parked message to `take`, and removes those for which it returns true.
Sifted sift_in_turn(Stores& stores, const std::function<bool(const rabbitmq::Message&)>& take) {
    constexpr std::chrono::seconds turn_length{15};
    require_own_stores(stores);
    Turn turn{stores.redis, "seckill:parked_turn", turn_length};
    for (const auto until = Clock::now() + 2 * turn_length; !turn.take();) {
        stores.check_wanted();
        if (Clock::now() > until)
            throw std::runtime_error{"someone else is going through the parked messages"};
        sleep_unless_stopped({}, std::chrono::milliseconds{50});
    }
    Sifted sifted;
    rabbitmq::Queues{stores.queues.options()}.sift_parked([&](const rabbitmq::Message& message) {
        if (!turn.take()) throw std::runtime_error{"someone else has taken over the parked messages"};
        const bool taken = take(message);
        ++(taken ? sifted.taken : sifted.left);
        return taken;
    });
    return sifted;
}

bool is_from(const Stores& stores, const rabbitmq::Message& message, From from) {
    return from ? identity_in(message.sender) == from : !is_foreign(stores, message.sender);
}

}  // namespace

void for_parked(Stores& stores, const std::function<void(const Parked&)>& visit) {
    sift_in_turn(stores, [&](const rabbitmq::Message& message) {
        Parked parked{.body = message.body};
        if (is_foreign(stores, message.sender)) {
            parked.fault = fmt::format("it is from installation {}, and this is {}",
                                       printable(message.sender), name_of_installation(stores));
        } else if (const auto wins = hmdp::decode_either_format(message.body); !wins) {
            parked.fault = wins.error();
        }
        visit(parked);
        return false;
    });
}

Sifted replay_parked(Stores& stores, From from) {
    const auto& options = stores.queues.options();
    rabbitmq::Publisher publisher{options, options.format->route};
    return sift_in_turn(stores, [&](const rabbitmq::Message& message) {
        const auto wins = hmdp::decode_either_format(message.body);
        if (!wins || !is_from(stores, message, from)) return false;
        publisher.send(line_messages(wins->line), name_of_installation(stores));
        publisher.send(options.format->encode(wins->claims), name_of_installation(stores));
        if (!publisher.confirmed(options.timeout)) throw rabbitmq::Error{"it has an alarm; try again later"};
        return true;
    });
}

Sifted discard_parked(Stores& stores, From from) {
    return sift_in_turn(stores, [&](const rabbitmq::Message& message) {
        return is_from(stores, message, from) &&
               (is_foreign(stores, message.sender) || !hmdp::decode_either_format(message.body));
    });
}

void rename_in_parked(Stores& stores, const Buyer& buyer, BuyerId alias) {
    const auto& options = stores.queues.options();
    rabbitmq::Publisher publisher{options, rabbitmq::parked_route};
    sift_in_turn(stores, [&](const rabbitmq::Message& message) {
        const auto renamed = with_buyer_renamed(message.body, buyer, alias);
        if (renamed == message.body || is_foreign(stores, message.sender)) return false;
        stores.may_have_changed = true;
        publisher.send({&renamed, 1}, message.sender);
        if (!publisher.confirmed(options.timeout)) throw rabbitmq::Error{"it has an alarm; try again later"};
        return true;
    });
}

}  // namespace seckill::carry
