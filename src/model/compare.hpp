#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/sale.hpp"

// The one answer to "do Redis and MySQL agree about this sale?". The keeper acts on it, and the audit, the
// draw and the look-ups ask it too. It reads no store and no clock.
namespace seckill {

/// The next thing to do for a sale.
enum class Remedy : std::uint8_t {
    none,
    wait,              ///< Somebody else is mending it, or a hold forbids that.
    stop_selling,      ///< Another Redis has taken the sale over from this one.
    save_pause,        ///< Tell MySQL of a pause that went to Redis first.
    store_from_redis,  ///< MySQL went back, and Redis has the orders and entries that it lost.
    hold,              ///< MySQL went back, and Redis has lost them too.
    retire,
    load,
    rebuild,
    finish_restock,
    configure,  ///< Give Redis MySQL's terms.
};

/// What bears on a comparison, beside the two sides.
struct Circumstances {
    /// The Java app sells the sales that have no rules.
    bool beside_hmdp = false;
    /// How long after its end a sale is retired.
    std::chrono::milliseconds retain = std::chrono::days{30};
    /// Its end was edited within that time, which may have been a slip.
    bool end_was_edited = false;
    bool on_hold = false;
    /// It was created after the loss that is held, so MySQL lacks nothing of it.
    bool is_newer_than_loss = false;
};

struct Finding {
    Remedy remedy = Remedy::none;
    std::string_view reason;
    /// The kind of difference that an audit reports for it. It is empty if the audit has its own, finer
    /// check.
    std::string_view difference;
};

/// All that is wrong, most urgent first. It is exact only if the sale's row was locked while both sides were
/// read.
std::vector<Finding> findings(const Sale& sale, const LiveSale& live, const Circumstances& circumstances);

/// The first of those.
Finding compare(const Sale& sale, const LiveSale& live, const Circumstances& circumstances);

/// Whether Redis is known to have every win and entry of the sale that MySQL lacks.
bool redis_has_all_that_is_unstored(const Sale& sale, const LiveSale& live);

/// For a sale without findings: nothing is on its way between the stores, and nobody waits.
bool is_at_rest(const Sale& sale, const LiveSale& live);
/// Shortly before the clock alone changes the entries that wait, by a draw or by the end. Nothing if none
/// waits.
std::optional<Instant> line_rests_until(const LiveSale& live);

/// Whether this Redis is a master that has not heard yet that another was promoted in its place.
bool has_been_replaced(const Sale& sale, const LiveSale& live);

/// Takes the place of a sale's stamp on such a master, which closes the sale there.
inline constexpr std::string_view stamp_of_replaced_redis = "replaced";

/// Whether a rebuild has the sale closed, and has shown a sign of life in the last seconds.
bool is_being_rebuilt(const LiveSale& live);

/// Whether a sale that is not known to be sold by the Java app looks as that app's script leaves it: a unit
/// is taken for each holder, but some holders have no order id.
bool has_holders_we_did_not_admit(const LiveSale& live);

}  // namespace seckill
