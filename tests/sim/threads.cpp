#include "actors.hpp"
#include "carry/outbox.hpp"
#include "hmdp/queue.hpp"
#include "keeper/duties.hpp"
#include "line/record.hpp"
#include "orders/intake.hpp"
#include "orders/outages.hpp"
#include "orders/till.hpp"

namespace seckill::sim {
namespace {

using std::chrono::milliseconds;

void relay(World& world, Redis& redis) {
    const auto collection =
        carry::collect(redis, carry::sales_with_wins(redis, carry::Sweep::all_sales), 1024);
    promise(collection.unreadable.empty(), "an outbox entry cannot be read");
    for (const auto& messages :
         {line_messages(collection.cargo.line), to_messages(collection.cargo.claims)}) {
        for (const auto& message : messages) {
            if (world.is_stormy && world.dice.one_in(8)) {
                world.note("the queue drops " + message);
            } else {
                world.queue.push_back(message);
            }
        }
    }
    carry::discard(redis, collection);
}

/// A message stays in the queue until it is acknowledged, so another writer may get it too.
void write(World& world, Stores& stores) {
    if (world.queue.empty()) return stores.mysql.read([] {});
    const auto message =
        world.is_stormy && world.dice.one_in(3) ? world.dice.among(world.queue) : world.queue.front();
    world.note(message);
    const auto cargo = hmdp::decode_either_format(message).value();
    line::store_pieces(stores, cargo.line);
    orders::store_claims(stores, cargo.claims);
    const auto delivered = std::ranges::find(world.queue, message);
    if (delivered != world.queue.end() && !(world.is_stormy && world.dice.one_in(8)))
        world.queue.erase(delivered);
}

}  // namespace

std::vector<Actor> threads_of(World& world, const StoreOptions& options) {
    const auto new_stores = [&] { return std::make_shared<Stores>(options); };
    std::vector<Actor> actors;
    const auto till_stores = new_stores();
    actors.push_back({"till", Actor::Kind::till,
                      [stores = till_stores, till = std::make_shared<orders::Till>(*till_stores)] {
                          till->look();
                          return orders::open_record_period;
                      },
                      8});
    actors.push_back({"relay", Actor::Kind::relay,
                      [&world, stores = new_stores()] {
                          relay(world, stores->redis);
                          return milliseconds{700};
                      },
                      6});
    actors.push_back({"writer", Actor::Kind::worker,
                      [&world, stores = new_stores()] {
                          write(world, *stores);
                          return milliseconds{world.queue.empty() ? 1000 : 0};
                      },
                      10});
    for (const auto& duty : keeper::duties()) {
        const std::string_view name = duty.name;
        const int weight = name.ends_with("journal") || name.ends_with("sales") ? 16
                           : name.ends_with("retries") || name.ends_with("pruning") ||
                                   name.ends_with("chores") || name.ends_with("logins")
                               ? 1
                               : 3;
        actors.push_back({duty.name, Actor::Kind::worker,
                          [work = std::make_shared<keeper::DutyAtWork>(duty, options, keeper::Webhooks{})] {
                              return work->step();
                          },
                          weight});
    }
    return actors;
}

}  // namespace seckill::sim
