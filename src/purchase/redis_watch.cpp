#include "purchase/redis_watch.hpp"

#include "base/log.hpp"
#include "store/redis/ask.hpp"

namespace seckill::purchase {
namespace {

metrics::Gauge redis_vouches{
    {"redis_vouches", "1 if winners are told at once, and 0 if they wait for their rows."}};

}  // namespace

RedisWatch::RedisWatch(boost::asio::io_context& loop, redis::Client& redis, RedisOptions options,
                       login::TrustedHistories& histories)
    : redis_{redis},
      options_{std::move(options)},
      histories_{histories},
      looks_{loop, {}, /*busy=*/false, std::bind_front(&RedisWatch::look, this)} {
    tick();
}

Task<std::vector<bool>> RedisWatch::look(std::span<const std::monostate> /*nobody*/) {
    Awaited<std::vector<redis::ServerFacts>> survey;
    redis_.survey([&survey](std::vector<redis::ServerFacts> found) { survey.deliver(std::move(found)); });
    const auto masters = co_await survey;
    if (masters.empty()) co_return {};

    const auto& vouching = options_.vouching;
    const auto seen = co_await ask(
        redis_, vouching.ask_for_replicas_seen(masters.front(), options_.redis.topology, Clock::now()));
    vouching.note_replicas_seen(seen, Clock::now());

    const auto doubt = vouching.doubt_about(masters, options_.redis.topology, Clock::now());
    redis_vouches = doubt == Doubt::none ? 1 : 0;
    if (std::exchange(doubt_, doubt).value_or(Doubt::none) != doubt) {
        const auto& [code, found, advice] = explain(doubt);
        log::info("wins_told", {{"when", when_wins_are_told(doubt)}, {"reason", found}, {"faster", advice}});
    }
    for (const auto& master : masters) co_await histories_.check(master.history);
    co_return {};
}

}  // namespace seckill::purchase
