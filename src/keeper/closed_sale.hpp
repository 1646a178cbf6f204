#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "model/claim.hpp"
#include "model/sale.hpp"
#include "orders/census.hpp"
#include "store/redis/connection.hpp"

namespace seckill::keeper {

/// Another rebuild took over, or Redis has lost data or may have.
class Overtaken : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A sale that answers `busy` while it is rebuilt. Each step throws `Overtaken` unless the random token that
/// closed it is still there, and Redis has the same history, so a rebuild that stalled cannot harm a later
/// one.
class ClosedSale {
public:
    ClosedSale(Redis& redis, KeyTag key_tag, bool beside_hmdp, std::string token, std::string history);

    [[nodiscard]] SaleId id() const { return key_tag_.sale; }
    [[nodiscard]] KeyTag key_tag() const { return key_tag_; }
    [[nodiscard]] bool beside_hmdp() const { return beside_hmdp_; }

    /// The Java app turns out to have wins in it, so it reopens as a sale that both sell.
    void keep_beside_hmdp();

    /// Shows that the rebuild is alive, as every step does.
    void touch();
    void clear_forfeits();
    /// Each takes at most some thousand. Before its draw, an entry of that draw has no turn yet.
    void fill(std::span<const Claim> claims, std::int64_t usual_price);
    void fill_ended(std::span<const Holder> ended);
    void fill_winners_of_hmdp(std::span<const BuyerId> winners);
    void fill_line(std::span<const Entry* const> entries, bool by_size, bool before_draw);
    /// Only this replaces what the sale had. `buyers_beside_hmdp` counts those of `fill_ended` too. `banned`
    /// are waiting entries that must not win.
    void reopen(const Sale& sale, std::int64_t usual_price, std::optional<std::int64_t> buyers_beside_hmdp,
                std::span<const Ticket> banned);

    /// Tells its campaign the units of this sale once it is filled, or those of a retired one.
    void count_in_campaign(const Sale& sale);
    /// Where the rest of the campaign sells on: removes from its record what this sale no longer has.
    void correct_campaign();
    /// Otherwise one sale does these for all: first, for the orders of retired sales, and last.
    void clear_campaign();
    void fill_campaign(const Sale& retired, std::span<const orders::Brief> orders);
    void complete_campaign();

    [[nodiscard]] std::int64_t holders_filled() const { return holders_; }

private:
    template <typename... Arguments>
    std::string step(std::string_view name, const Arguments&... arguments);

    Redis* redis_;
    KeyTag key_tag_;
    bool beside_hmdp_;
    std::string token_;
    std::string history_;
    std::int64_t holders_ = 0;
    std::int64_t extra_units_ = 0;
    std::int64_t entries_ = 0;
    std::int64_t waiting_ = 0;
    std::int64_t units_wanted_ = 0;
};

}  // namespace seckill::keeper
