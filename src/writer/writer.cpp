#include "writer/writer.hpp"

#include <vector>

#include "domain/text.hpp"
#include "metrics/log.hpp"
#include "metrics/metrics.hpp"
#include "operations/store.hpp"
#include "operations/threads.hpp"
#include "writer/parking.hpp"

namespace seckill::writer {
namespace {

constexpr std::chrono::milliseconds tick{200};
constexpr std::size_t orders_in_a_batch = 4000;

class Writer {
public:
    explicit Writer(const operations::StoreOptions& options)
        : mysql_{options.mysql}, consumer_{options.rabbitmq}, parking_{options.rabbitmq} {}

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            try {
                const auto batch = take_batch();
                if (store(batch, stop)) acknowledge(batch);
                parking_.advance(consumer_);
            } catch (const broker::Error& error) {
                log::warn("writer_failed", {{"cause", error.what()}});
                parking_.forget();
                operations::rest(stop, tick);
            }
        }
    }

private:
    struct Batch {
        std::vector<domain::Win> wins;
        std::vector<std::uint64_t> tags;
    };

    /// Waits briefly for one message, and adds whatever else has arrived.
    Batch take_batch() {
        Batch batch;
        for (auto wait = tick; batch.wins.size() < orders_in_a_batch; wait = {}) {
            auto delivery = consumer_.next(wait);
            if (!delivery) break;
            if (const auto wins = domain::decode(delivery->body)) {
                batch.wins.insert(batch.wins.end(), wins->begin(), wins->end());
                batch.tags.push_back(delivery->tag);
            } else {
                log::warn("message_parked",
                          {{"reason", wins.error()}, {"body", domain::printable(delivery->body)}});
                parking_.add(std::move(*delivery));
            }
        }
        return batch;
    }

    /// Holds the deliveries for as long as MySQL is away. False if it was stopped first.
    bool store(const Batch& batch, const std::stop_token& stop) {
        if (batch.wins.empty()) {
            watch_mysql();
            return true;
        }
        while (!operations::attempt("store_failed", [&] { operations::store(mysql_, batch.wins); })) {
            if (!operations::rest(stop, tick)) return false;
            consumer_.keep_alive();
        }
        metrics::all().write_batch.observe(std::ssize(batch.wins));
        return true;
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
        operations::attempt("store_failed", [&] { mysql_.execute({"DO 1"}); });
    }

    records::Connection mysql_;
    broker::Consumer consumer_;
    Parking parking_;
    std::chrono::steady_clock::time_point next_ping_;
};

}  // namespace

std::jthread start(const operations::StoreOptions& options) {
    return operations::start_thread("writer",
                                    [options](const std::stop_token& stop) { Writer{options}.run(stop); });
}

}  // namespace seckill::writer
