#pragma once

#include <map>
#include <optional>
#include <string>

#include "line/beacon.hpp"
#include "line/record.hpp"

namespace seckill::line {

/// A row of `seckill_draw`. Nothing of it may be shown before its step, and the secret only with the seed.
struct Draw {
    std::string secret;
    // Once entries have closed.
    std::optional<std::int64_t> entries;
    std::optional<std::string> manifest_hash;
    std::optional<Instant> closed;
    std::optional<std::int64_t> beacon_round;
    // Once it is drawn.
    std::optional<std::string> beacon_signature;
    std::optional<std::string> seed;
    std::optional<std::int64_t> units;
};

std::optional<Draw> find_draw(Reader& mysql, SaleId sale);

/// Part 0, 1, 2... of a manifest; empty after its end.
std::string manifest_part(Reader& mysql, SaleId sale, const std::string& manifest_hash, std::int64_t part);

/// Ranks the entries that are in the manifest of a sale that is drawn.
void give_ranks(Stores& stores, SaleId sale, Record& record);

/// A gap in the journal may have taken some steps of a draw and left later ones. This goes back to the last
/// step that is whole, from which the draw is made again. The caller has locked the sale.
void mend_draw_after_gap(Stores& stores, Transaction& transaction, Sale& sale);

/// Takes draws through their steps. Each step is recorded in MySQL and safe to repeat, so a crash never draws
/// twice.
class Drawing {
public:
    explicit Drawing(Stores& stores) : stores_{stores}, beacon_{stores.policy.beacon} {}

    /// Does what is due for a sale, and returns when it is drawn or must wait.
    void advance(const Sale& sale, const LiveSale& live);

private:
    bool entries_have_arrived(const Sale& sale, const LiveSale& live);
    void close(const Sale& sale, const LiveSale& live, std::optional<Record>& record);
    void reveal(const Sale& sale, const Draw& draw);
    void load_ranks(const Sale& sale, const LiveSale& live, Record& record);

    /// The line's changes when its entries were first seen closed, and MySQL's progress towards them.
    struct Arrival {
        std::int64_t expected = 0;
        std::int64_t stored = -1;
        Clock::time_point last_progress;
    };

    Stores& stores_;
    Beacon beacon_;
    std::map<SaleId, Arrival> arrivals_;
};

}  // namespace seckill::line
