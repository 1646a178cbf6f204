#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <seckill/redis/client.hpp>

#include "gateway/last_wins.hpp"
#include "gateway/options.hpp"
#include "gateway/purchase.hpp"

namespace seckill::gateway {

/// Takes purchases to the admit script: whatever piled up while the last batch was in flight, one call a
/// sale.
class Admissions {
public:
    struct Handlers {
        /// With the stock that is left, if Redis said.
        std::function<void(Purchase&, domain::Verdict, std::optional<std::int64_t> stock)> decided;
        /// The sale is not loaded, or the purchase's session would not do.
        std::function<void(Purchase&)> undecided;
        /// Redis may have lost these.
        std::function<void(std::vector<domain::Win>)> doubtful;
    };

    Admissions(boost::asio::io_context& loop, const Options& options, Handlers handlers);

    /// Works until `close`.
    boost::asio::awaitable<void> run();
    void close();

    void add(Purchase purchase);
    /// Reads Redis's clock again, which keeps the order ids' second fresh. Call it twice a second.
    void tick();
    /// Whether Redis answers and order ids can be had.
    [[nodiscard]] bool ready() const { return ready_; }

private:
    struct Call {
        stock::Admission admission;
        std::vector<Purchase> purchases;
        stock::Admitted admitted;
        bool replicated = true;
    };

    boost::asio::awaitable<void> update_ids(std::size_t count);
    std::vector<Call> take_calls();
    boost::asio::awaitable<void> admit(std::vector<Call> calls);
    void deliver(Call& call);
    void notice(const redis::Reply& reply);

    redis::Client redis_;
    stock::Keys keys_;
    stock::AdmitLimits limits_;
    redis::Replication replication_;
    std::chrono::milliseconds patience_;
    stock::IdPool ids_;
    LastWins last_wins_;
    Handlers handlers_;
    /// Never expires: cancelling it wakes `run`.
    boost::asio::steady_timer doorbell_;
    std::deque<Purchase> waiting_;
    bool tick_due_ = true;
    bool ready_ = false;
    bool closed_ = false;
};

}  // namespace seckill::gateway
