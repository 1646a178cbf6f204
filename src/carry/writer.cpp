#include "carry/writer.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include "base/log.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "carry/parking.hpp"
#include "hmdp/queue.hpp"
#include "journal/installation.hpp"
#include "line/record.hpp"
#include "orders/intake.hpp"

namespace seckill::carry {
namespace {

metrics::Histogram write_batch = metrics::batch_size("write");
metrics::Counter foreign_messages{{"foreign_messages_total", "Deliveries that were another installation's."}};

constexpr std::chrono::milliseconds writer_tick{200};
constexpr std::chrono::milliseconds rest_of_a_round{5};
constexpr std::size_t orders_in_a_batch = 4000;
constexpr std::size_t bytes_in_a_batch = 1U << 20U;

class Writer {
public:
    explicit Writer(const StoreOptions& options)
        : stores_{options}, consumer_{options.rabbitmq}, parking_{options.rabbitmq} {}

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            // Without its identity it could not tell its own messages from another installation's.
            if (stores_.installation.get()->identity == 0 &&
                !try_and_log("store_failed", [&] { check_installation(stores_); })) {
                leave_the_queue();
                sleep_unless_stopped(stop, writer_tick);
                continue;
            }
            try {
                const auto batch = take_batch();
                if (store(batch, stop)) acknowledge(batch);
                parking_.advance(consumer_);
            } catch (const rabbitmq::Error& error) {
                log::warn("writer_failed", {{"cause", error.what()}});
                parking_.forget();
                sleep_unless_stopped(stop, writer_tick);
            }
        }
    }

private:
    struct Batch {
        Cargo cargo;
        std::size_t bytes = 0;
        std::vector<std::uint64_t> tags;
    };

    /// Waits briefly for one message, and adds whatever else has arrived. After a full message the rest of
    /// its relay's round is on its way, and waiting for that saves a transaction.
    Batch take_batch() {
        Batch batch;
        auto wait = writer_tick;
        while (batch.cargo.claims.size() < orders_in_a_batch && batch.bytes < bytes_in_a_batch) {
            auto delivery = consumer_.next(std::exchange(wait, {}));
            if (!delivery) break;
            const auto& [body, sender] = delivery->message;
            if (is_foreign(stores_, sender)) {
                turn_away(std::move(*delivery));
                break;
            }
            if (auto cargo = hmdp::decode_either_format(body)) {
                if (cargo->claims.size() == max_claims_in_a_message) wait = rest_of_a_round;
                batch.cargo.add(std::move(*cargo));
                batch.bytes += body.size();
                batch.tags.push_back(delivery->tag);
            } else {
                log::warn("message_parked", {{"reason", cargo.error()}, {"bytes", std::ssize(body)}});
                parking_.add(std::move(*delivery));
            }
        }
        return batch;
    }

    /// Another installation uses the same queue. Its own writer gets the message if it is handed back. One
    /// that keeps returning has no such writer, and is parked so that it holds up nothing.
    void turn_away(rabbitmq::Delivery delivery) {
        constexpr int most_returns = 20;
        constexpr std::size_t most_remembered = 100'000;
        foreign_messages.add();
        log::warn("foreign_message",
                  {{"from", printable(delivery.message.sender)}, {"here", name_of_installation(stores_)}});
        if (returns_.size() >= most_remembered) returns_.clear();
        if (++returns_[std::hash<std::string>{}(delivery.message.body)] < most_returns) {
            consumer_.hand_back(delivery.tag);
        } else {
            parking_.add(std::move(delivery));
        }
    }

    /// Holds the deliveries for as long as MySQL is away. False if it was stopped or refused first.
    bool store(const Batch& batch, const std::stop_token& stop) {
        if (batch.cargo.claims.empty() && batch.cargo.line.empty()) {
            watch_mysql();
            return true;
        }
        const auto write = [&] {
            line::store_pieces(stores_, batch.cargo.line);
            orders::store_claims(stores_, batch.cargo.claims);
        };
        while (!try_and_log("store_failed", write)) {
            if (stores_.installation.is_refused()) {
                leave_the_queue();
                return false;
            }
            if (!sleep_unless_stopped(stop, writer_tick)) return false;
            consumer_.keep_alive();
        }
        write_batch.observe(std::ssize(batch.cargo.claims));
        return true;
    }

    /// Its deliveries go back, for a writer whose stores belong together.
    void leave_the_queue() {
        parking_.forget();
        consumer_.close();
    }

    void acknowledge(const Batch& batch) {
        if (!parking_.idle()) {
            for (const auto tag : batch.tags) consumer_.acknowledge(tag, /*and_all_before=*/false);
        } else if (!batch.tags.empty()) {
            consumer_.acknowledge(batch.tags.back(), /*and_all_before=*/true);
        }
    }

    /// An idle writer is ready only while MySQL answers.
    void watch_mysql() {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_ping_) return;
        next_ping_ = now + std::chrono::seconds{1};
        try_and_log("store_failed", [&] { stores_.mysql.read([] {}); });
    }

    Stores stores_;
    rabbitmq::Consumer consumer_;
    Parking parking_;
    /// How often each foreign message has come, by the hash of its body.
    std::unordered_map<std::size_t, int> returns_;
    std::chrono::steady_clock::time_point next_ping_;
};

}  // namespace

std::jthread start_writer(const StoreOptions& options) {
    return start_thread("writer", [options](const std::stop_token& stop) { Writer{options}.run(stop); });
}

}  // namespace seckill::carry
