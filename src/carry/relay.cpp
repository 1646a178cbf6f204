#include "carry/relay.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "carry/outbox.hpp"
#include "journal/installation.hpp"
#include "store/rabbitmq/publisher.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/turn.hpp"

namespace seckill::carry {
namespace {

metrics::Histogram relay_batch = metrics::batch_size("relay");

constexpr std::chrono::milliseconds relay_tick{200};
constexpr std::chrono::seconds sweep_interval{1};
constexpr std::size_t sales_in_a_round = 1024;
constexpr std::size_t fewest_entries = 1024;

/// An entry has up to 256 wins, so the next round reads more of them only while they are small.
std::size_t entries_after(const Collection& collection) {
    std::size_t entries = 0;
    for (const auto& part : collection.parts) entries += part.entry_ids.size();
    std::size_t carried = collection.cargo.claims.size();
    for (const auto& piece : collection.cargo.line)
        carried += piece.packed.size() / 40;  // About an entry's bytes.
    return carried <= 8 * entries ? 8 * fewest_entries : fewest_entries;
}

/// A round costs all three servers an fsync and some work for each sale, however few its wins. Spacing the
/// rounds leaves that time to buyers. The first win after a quiet moment is not delayed, and neither is a
/// backlog, nor a win whose buyer waits for its row.
Clock::duration round_spacing(std::size_t sales) {
    return std::chrono::milliseconds{60} + static_cast<int>(sales) * std::chrono::microseconds{250};
}

class Relay {
public:
    explicit Relay(const StoreOptions& options)
        : format_{*options.rabbitmq.format},
          redis_{options.redis},
          hints_{options.redis.redis, std::string{wins_channel}},
          publisher_{options.rabbitmq, format_.route} {}

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            if (try_and_log("relay_failed", [&] { step(stop); })) continue;
            sweep_ = Sweep::all_sales;  // Hints may have been lost.
            sleep_unless_stopped(stop, relay_tick);
        }
    }

private:
    void step(const std::stop_token& stop) {
        find_work(due_.empty() ? relay_tick : std::chrono::milliseconds{});
        publisher_.keep_alive();
        if (due_.empty()) return;
        if (!has_turn()) {
            due_.clear();
            return;
        }
        const auto began = Clock::now();
        const auto collection = collect(redis_, next_round(), std::exchange(entries_, fewest_entries));
        if (collection.parts.empty()) return;
        if (sender_.empty()) learn_sender();
        for (const auto& part : collection.parts) due_.insert(part.sale);

        publisher_.send(line_messages(collection.cargo.line), sender_);
        publisher_.send(format_.encode(collection.cargo.claims), sender_);
        publisher_.send(collection.unreadable, sender_);  // For the writer to park.
        while (!publisher_.confirmed(relay_tick)) {
            if (stop.stop_requested()) return;
        }
        discard(redis_, collection);
        entries_ = entries_after(collection);
        relay_batch.observe(std::ssize(collection.cargo.claims));
        if (!collection.partial && !collection.buyers_wait) {
            const auto next = began + round_spacing(collection.parts.size());
            sleep_unless_stopped(stop, std::chrono::ceil<std::chrono::milliseconds>(next - Clock::now()));
        }
    }

    /// Relays take turns, so that a win is usually published once. Nothing else depends on that, so without
    /// an answer every relay goes ahead.
    bool has_turn() {
        bool mine = true;
        try_and_log("relay_without_turn", [&] { mine = turn_.take(); });
        return mine;
    }

    void find_work(std::chrono::milliseconds wait) {
        for (const auto& hint : hints_.receive(wait)) {
            if (const auto sale = parse_key_tag(hint)) due_.insert(*hinted_.insert(*sale).first);
        }
        if (Clock::now() < next_sweep_) return;
        next_sweep_ = Clock::now() + sweep_interval;
        learn_sender();
        // A gateway may have died before it announced its sale.
        announce(redis_, std::vector<KeyTag>{hinted_.begin(), hinted_.end()});
        hinted_.clear();
        for (const auto sale : sales_with_wins(redis_, sweep_)) due_.insert(*hinted_.insert(sale).first);
        sweep_ = Sweep::active_sales;
    }

    /// The wins are those of the installation that Redis belongs to, so a relay needs no MySQL to name it.
    void learn_sender() { sender_ = installation_in_redis(redis_).value_or(sender_); }

    /// Goes round the due sales, so that busy ones starve no other.
    std::vector<KeyTag> next_round() {
        std::vector<KeyTag> sales;
        for (auto next = due_.upper_bound(last_); !due_.empty() && sales.size() < sales_in_a_round;) {
            if (next == due_.end()) next = due_.begin();
            sales.push_back(last_ = *next);
            next = due_.erase(next);
        }
        return sales;
    }

    const rabbitmq::Format& format_;
    Redis redis_;
    redis::BlockingSubscriber hints_;
    rabbitmq::Publisher publisher_;
    Turn turn_{redis_, relay_turn_key, std::chrono::milliseconds{1500}};
    std::string sender_;
    /// A sale stays due until its outbox is found empty; only then does a win bring a new hint.
    std::set<KeyTag> due_;
    std::set<KeyTag> hinted_;
    Sweep sweep_ = Sweep::all_sales;
    KeyTag last_;
    std::size_t entries_ = fewest_entries;
    Clock::time_point next_sweep_;
};

}  // namespace

std::jthread start_relay(const StoreOptions& options) {
    return start_thread("relay", [options](const std::stop_token& stop) { Relay{options}.run(stop); });
}

}  // namespace seckill::carry
