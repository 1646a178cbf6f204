#include "orders/outages.hpp"

#include "base/log.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

void record_open(Stores& stores, bool after_break) {
    constexpr auto longest_usual_gap = 4 * open_record_period;
    stores.transact([&](Transaction& transaction) {
        transaction.value(statement(sql::await_tables_of_payments));
        Outage gap;
        transaction.query(statement(sql::lock_open_until), [&](Row row) { row.read(gap.began, gap.ended); });
        const auto length = gap.ended - gap.began;
        // Another gateway may have just done it. The length is negative after MySQL's clock was set back.
        if (std::chrono::abs(length) < open_record_period / 2) return false;
        if (length > (after_break ? open_record_period : longest_usual_gap)) {
            transaction.write(Unjournalled::recomputed, statement(sql::insert_outage, gap.began, gap.ended));
            log::info("deadlines_extended", {{"milliseconds", length.count()}});
        }
        transaction.write(Unjournalled::recomputed, statement(sql::set_open_until, gap.ended));
        return true;
    });
}

std::vector<Outage> outages_after(Reader& mysql, Instant time) {
    std::vector<Outage> outages;
    mysql.query(statement(sql::outages_after, time), [&](Row row) {
        auto& [began, ended] = outages.emplace_back();
        row.read(began, ended);
    });
    return outages;
}

void prune_outages(Transaction& transaction) {
    transaction.write(Unjournalled::harmless_to_lose, statement(sql::delete_old_outages));
}

}  // namespace seckill::orders
