#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "login/ban_list.hpp"
#include "login/sessions.hpp"
#include "purchase/activity_log.hpp"
#include "purchase/admissions.hpp"
#include "purchase/announcer.hpp"
#include "purchase/limits.hpp"
#include "purchase/permit_queue.hpp"
#include "purchase/redis_watch.hpp"
#include "purchase/row_waits.hpp"
#include "purchase/shop_window.hpp"
#include "purchase/try_budget.hpp"

namespace seckill::purchase {

inline metrics::Counter polls_shed{{"polls_shed_total", "Buyers' questions that were answered with busy."}};

/// What the event loops of one process have in common.
struct ProcessParts {
    Limits limits;
    Workers workers;
    /// For what buyers wait on: their rows, and the check of logins. These give up soon on a MySQL that
    /// hangs.
    Workers impatient_workers;
    Published<login::BanList> bans;
    /// Counts this process's edits of vouchers.
    std::atomic<std::int64_t> edits{0};
};

/// Polls are refused once half of the room for waiting requests is taken, which keeps the rest for buying and
/// cancelling.
enum class Urgency : std::uint8_t { poll, change };

/// The buyers' side of one event loop; use it from that loop's thread only. Each call answers `busy`, or
/// nothing, when too many are waiting. After `close`, the loop must run dry before this is destroyed.
class Gateway {
public:
    struct Purchase {
        SaleId sale{};
        std::string_view token;
        /// Stands for the client's address.
        std::uint64_t address = 0;
        Action action = Action::buy;
        std::int64_t quantity = 1;
        /// Never null.
        const RequestIds* request = nullptr;
    };

    Gateway(boost::asio::io_context& loop, const Options& options, ProcessParts& process);

    /// Buys, or does the purchase's other `action`.
    Task<Verdict> buy(Purchase purchase);
    Task<login::Identity> identify(std::string_view token, Urgency urgency);
    Task<tl::expected<login::Profile, Outcome>> read_profile(std::string_view token);
    /// One voucher or a shop's list, with live stock.
    Task<ShopWindow::Reading> read_offers(Catalog::Key which);
    /// `no_such_sale`, `busy`, or nothing. It asks Redis only about a sale that MySQL has as hidden.
    Task<std::optional<Outcome>> why_not_public(SaleId sale);
    /// By Redis's clock, which opens and ends the sales; by this machine's while Redis does not tell.
    Task<Instant> read_time();

    [[nodiscard]] std::optional<std::string_view> why_not_ready() const;
    /// From now on a purchase whose permit is more than 2 s away hears `busy`.
    void stop_waiting_for_permits() { permits_.close_after(Clock::now() + std::chrono::seconds{2}); }
    void close();

private:
    class Waiting;
    /// How far Redis's clock is ahead of ours.
    using ClockOffset = SharedReadings<std::monostate, Instant::duration>;

    Task<Decision> decide(const Purchase& purchase, Clock::time_point began);
    [[nodiscard]] KeyTag key_tag_of(SaleId sale) const;
    Task<Outcome> explain_missing_sale(SaleId sale);
    Task<ClockOffset::Reading> read_clock_offset(std::monostate);
    boost::asio::awaitable<void> keep_time();

    Options options_;
    Limits& limits_;
    Published<login::BanList>::Follower bans_;
    Keys keys_{options_.redis.redis.topology};
    redis::Client redis_;
    login::TrustedHistories histories_;
    RedisWatch watch_;
    login::Sessions sessions_;
    TryBudget readings_in_script_;
    Admissions admissions_;
    RowWaits rows_;
    PermitQueue permits_;
    Announcer announcer_;
    Catalog catalog_;
    ShopWindow window_;
    ClockOffset clock_offset_;
    ActivityLog activity_;
    boost::asio::steady_timer ticker_;
    std::size_t waiting_ = 0;
    bool closed_ = false;
};

}  // namespace seckill::purchase
