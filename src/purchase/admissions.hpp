#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <seckill/redis/client.hpp>

#include "purchase/identity.hpp"
#include "purchase/loss_check.hpp"
#include "purchase/options.hpp"

namespace seckill::purchase {

struct Applicant {
    SaleId sale{};
    BuyerId buyer{};
    /// Set in place of the buyer, when the script is to read the session.
    std::optional<UnreadSession> session;
};

struct Decision {
    Verdict verdict;
    /// What is left of the sale, if Redis said.
    std::optional<std::int64_t> stock;
};

/// Takes purchases to admit.lua: whatever piled up while the last batch was in flight, one call a sale.
class Admissions {
public:
    Admissions(boost::asio::io_context& loop, const Options& options, LossCheck& loss_check);

    /// Nothing if the sale is not loaded, or the script left the session unread.
    Task<std::optional<Decision>> admit(Applicant applicant);

    /// Works until `close`.
    boost::asio::awaitable<void> run();
    void close();
    /// Reads Redis's clock again, which keeps the order ids' second fresh. Call it twice a second.
    void tick();
    /// Whether Redis answers and order ids can be had.
    [[nodiscard]] bool ready() const { return ready_; }

private:
    struct Waiter {
        Applicant applicant;
        /// When to stop waiting for a batch and answer `busy`.
        Clock::time_point give_up;
        Awaited<std::optional<Decision>> decision;
    };
    struct Call;

    std::vector<Call> take_calls();
    boost::asio::awaitable<void> update_ids(std::size_t count);
    boost::asio::awaitable<void> send(std::vector<Call> calls);
    void add_to(redis::Request& request, const Call& call) const;
    void deliver(const Call& call);

    const Options options_;
    redis::Client redis_;
    Keys keys_{options_.redis.redis.topology};
    IdPool ids_;
    LossCheck& loss_check_;
    /// Never expires: cancelling it wakes `run`.
    boost::asio::steady_timer wake_up_;
    std::deque<Waiter*> waiting_;
    bool tick_due_ = true;
    bool ready_ = false;
    bool closed_ = false;
};

}  // namespace seckill::purchase
