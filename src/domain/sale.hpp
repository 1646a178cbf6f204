#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "domain/ids.hpp"
#include "domain/time.hpp"

namespace seckill::domain {

/// What hmdp's `stock` column can hold.
inline constexpr std::int64_t max_total = std::numeric_limits<std::int32_t>::max();

/// A sale is open from `begin` until just before `end`.
struct Window {
    Instant begin;
    Instant end;

    friend bool operator==(const Window&, const Window&) = default;
};

/// A row of hmdp's `tb_voucher`.
struct Voucher {
    static constexpr std::int64_t listed = 1;
    static constexpr std::int64_t delisted = 2;

    SaleId id{};
    std::optional<ShopId> shop;
    std::string title;
    std::optional<std::string> sub_title;
    std::optional<std::string> rules;
    std::int64_t pay_value = 0;
    std::int64_t actual_value = 0;
    std::int64_t type = 0;
    std::int64_t status = listed;
};

/// What makes a new voucher a sale.
struct Terms {
    std::int64_t stock = 0;
    Window window;
    std::optional<std::chrono::seconds> pay_within;
    bool drill = false;
};

/// An edit changes only what it names. An inner empty value clears a text.
struct SaleEdit {
    std::optional<std::string> title;
    std::optional<std::optional<std::string>> sub_title;
    std::optional<std::optional<std::string>> rules;
    std::optional<Instant> begin;
    std::optional<Instant> end;
    std::optional<bool> paused;
};

/// A sale as MySQL has it.
struct Sale {
    SaleId id{};
    /// Units in no live order.
    std::int64_t stock = 0;
    std::int64_t total = 0;
    Window window;
    bool paused = false;
    std::optional<std::chrono::seconds> pay_within;
    /// Counts edits, so that a late one cannot undo a newer one in Redis.
    std::int64_t revision = 0;
    /// Counts restocks.
    std::int64_t version = 0;
    /// The total that the restock `version` asks for, until Redis has answered.
    std::optional<std::int64_t> target_total;
    /// Counts loads into Redis; 0 before the first.
    std::int64_t generation = 0;
    bool needs_rebuild = false;
    bool retired = false;
    /// False for a sale that hmdp or plain SQL made and we have not touched yet.
    bool adopted = false;
    /// Whether its window is kept as hmdp keeps it: see docs/hmdp.md.
    bool wall_clock = false;
};

/// A sale as Redis has it, read in one step.
struct LiveSale {
    /// Redis's clock.
    Instant now;
    /// Whether Redis has its settings. Without them, only the counts below mean anything.
    bool known = false;
    std::optional<std::int64_t> stock;
    std::int64_t holders = 0;
    std::int64_t order_ids = 0;
    std::int64_t outbox = 0;
    std::int64_t total = 0;
    Window window;
    bool paused = false;
    /// The Java app may have holders here, for whom Redis knows no order id.
    bool shared = false;
    std::int64_t revision = 0;
    std::int64_t version = 0;
    std::int64_t generation = 0;
    /// While a rebuild has it closed: when that rebuild was last heard of.
    std::optional<Instant> closed;

    [[nodiscard]] bool loaded() const { return known && stock && !closed; }
    /// Whether its keys agree with each other.
    [[nodiscard]] bool whole() const {
        return loaded() && (shared || (holders == order_ids && holders + *stock == total));
    }
};

enum class SaleState : std::uint8_t { not_started, open, paused, sold_out, ended };

std::string_view name(SaleState state);

/// What buyers see of a sale: Redis's view while it is selling, else MySQL's.
struct Standing {
    std::int64_t stock = 0;
    Window window;
    SaleState state = SaleState::open;
    Instant now;
};

Standing standing_of(const Sale& sale, const std::optional<LiveSale>& live);

/// Throws `Invalid` unless it ends after it begins, at times that MySQL can hold.
void check(const Window& window);

}  // namespace seckill::domain
