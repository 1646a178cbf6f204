#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <seckill/redis/client.hpp>

#include "login/identity.hpp"
#include "purchase/loss_check.hpp"
#include "purchase/options.hpp"

namespace seckill::purchase {

/// What a buyer wants of a sale. The last three concern its line.
enum class Action : std::uint8_t { buy, enter, look, leave };

/// What a gateway must know of a sale's rules before it can ask the script.
struct Rules {
    std::int64_t campaign = 0;
    /// Empty: none.
    std::string required_group;
};

struct Applicant {
    SaleId sale{};
    Action action = Action::buy;
    std::int64_t quantity = 1;
    /// The buyer, or else a session for the script to read.
    const Buyer* buyer = nullptr;
    std::optional<login::UnreadSession> session;
    /// Null for a sale that is not known to have any.
    std::shared_ptr<const Rules> rules;
};

struct Decision {
    Verdict verdict;
    /// What is left of the sale, if Redis said.
    std::optional<std::int64_t> stock;
};

using AwaitedDecision = Awaited<std::optional<Decision>>;

struct Waiter {
    Applicant applicant;
    /// When to stop waiting for a batch and answer `busy`.
    Clock::time_point give_up;
    AwaitedDecision* decision;
};

struct Call;

/// Takes purchases to admit.lua or admit_by_rules.lua: whatever piled up while the last batch was in flight,
/// one call a sale.
class Admissions {
public:
    Admissions(boost::asio::io_context& loop, const Options& options, LossCheck& loss_check);

    /// Nothing if the sale is not loaded, the script left the session unread, or `rules_of` has changed.
    AwaitedDecision admit(Applicant applicant, Clock::time_point now);
    /// As the scripts last told them.
    [[nodiscard]] std::shared_ptr<const Rules> rules_of(SaleId sale) const;

    /// Works until `close`.
    boost::asio::awaitable<void> run();
    void close();
    /// Reads Redis's clock again, which keeps the order ids' second fresh. Call it twice a second.
    void tick();
    /// Whether Redis answers and order ids can be had.
    [[nodiscard]] bool ready() const { return ready_; }

private:
    std::vector<Call> take_calls();
    boost::asio::awaitable<void> update_ids(std::size_t count);
    boost::asio::awaitable<void> send(std::vector<Call> calls);
    void learn(SaleId sale, Rules rules);
    void deliver(const Call& call);

    const Options options_;
    redis::Client redis_;
    Keys keys_{options_.redis.redis.topology};
    IdPool ids_;
    LossCheck& loss_check_;
    /// Never expires: cancelling it wakes `run`.
    boost::asio::steady_timer wake_up_;
    std::deque<Waiter> waiting_;
    std::unordered_map<SaleId, std::shared_ptr<const Rules>> rules_;
    bool tick_due_ = true;
    bool ready_ = false;
    bool closed_ = false;
};

}  // namespace seckill::purchase
