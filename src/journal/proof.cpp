#include "journal/proof.hpp"

#include <algorithm>
#include <array>

#include "base/log.hpp"
#include "journal_sql.hpp"
#include "store/mysql/schema.hpp"

namespace seckill {
namespace {

metrics::Counter losses{{"records_went_back_total", "Times that MySQL was found to lack confirmed changes."}};

/// What MySQL has under the number of a change that somebody remembers.
struct Trace {
    /// 0 stands for any. A change that has been pruned has that too.
    std::int64_t token = 0;
    /// The last number that a recorded loss covers.
    std::optional<std::int64_t> lost_through;
};

/// Whether the history that ends at `latest` lacks the change, and no recorded loss says so yet.
bool lacks(const Position& latest, const Position& remembered, const Trace& trace) {
    if (remembered.database != latest.database || trace.lost_through >= remembered.number) return false;
    return remembered.number > latest.number || (trace.token != 0 && trace.token != remembered.token);
}

}  // namespace

std::string_view name(LossState state) {
    constexpr std::array<std::string_view, 5> names{"recovering", "held", "restored", "accepted",
                                                    "restoring"};
    return names.at(static_cast<std::size_t>(state));
}

Proof prove(MySql& mysql, const Position& of_redis, const Position& of_process) {
    Proof proof;
    std::optional<Position> first_table;
    try {
        mysql.query(statement(sql::prove, of_redis.number, of_process.number), [&](Row row) {
            proof.latest = read_position(row);
            first_table = read_position(row);
            auto& installation = proof.installation;
            auto& conventions = installation.conventions;
            std::optional<std::int64_t> lost_through;
            row.read(proof.loss, lost_through, proof.schema, installation.identity, installation.pairing,
                     conventions.time_zone, conventions.currency, conventions.currency_digits);
            for (const auto& position : {of_redis, of_process}) {
                Trace trace{.lost_through = lost_through};
                row.read(trace.token);
                if (lacks(proof.latest, position, trace)) proof.lost.push_back(position);
            }
            proof.history = lost_through.value_or(0);
        });
    } catch (const MySqlError& error) {
        // A dump drops each table before it loads it, and another release's schema has other tables and
        // columns.
        if (error.outage()) throw;
        proof.schema = stored_schema(mysql);
        if (!error.missing_table() && proof.schema == own_schema()) throw;
    }
    if (!first_table || proof.schema == 0) return {.loss = LossState::restoring, .schema = proof.schema};

    if (first_table->number != proof.latest.number) {
        // A dump that is being loaded has put the first table back, and not yet the last. But if the dump was
        // of the very latest state, the two agreed throughout, and we may have written on. Then the first
        // table is as new as anybody remembers, and it is the last one that has gone back.
        const auto remembered = std::max({of_redis.number, of_process.number, proof.latest.number});
        if (first_table->number < remembered) return {.latest = proof.latest, .loss = LossState::restoring};
        if (first_table->number > proof.history) proof.lost.push_back(*first_table);
    }
    if (!proof.lost.empty()) proof.loss = LossState::recovering;
    return proof;
}

bool leads_from(MySql& mysql, const Position& earlier, const Position& latest) {
    bool leads = false;
    mysql.query(statement(sql::trace_of_change, earlier.number, latest.number, latest.token), [&](Row row) {
        Trace trace;
        row.read(trace.token, trace.lost_through);
        leads = !lacks(latest, earlier, trace);
    });
    return leads;
}

void record_loss(MySql& mysql, const Position& of_redis, const Position& of_process,
                 const std::vector<JournalEntry>& remembered) {
    mysql.transact([&] {
        mysql.value(statement(sql::lock_position));
        const auto proof = prove(mysql, of_redis, of_process);
        if (proof.loss != LossState::recovering) return false;

        // Also if the loss is on record: whoever recorded it may not remember these.
        for (const auto& entry : remembered)
            mysql.execute(statement(sql::insert_remembered_change, entry.position.number,
                                    entry.position.token, pack(entry)));
        if (proof.lost.empty()) return true;

        const auto lost_number = std::ranges::max(proof.lost, {}, &Position::number).number;
        if (mysql.execute(statement(sql::insert_loss, lost_number)) > 0) {
            losses.add();
            log::warn("records_went_back",
                      {{"kept_change", proof.latest.number}, {"lost_change", lost_number}});
        }
        for (const auto& lost : proof.lost)
            mysql.execute(statement(sql::widen_loss, lost.number, lost.step, lost.sequence,
                                    lost.line_sequence, lost.last_sale));
        return true;
    });
}

bool end_partial_restore(MySql& mysql) {
    bool ended = false;
    mysql.transact([&] {
        mysql.value(statement(sql::lock_position));
        const auto proof = prove(mysql, {}, {});
        ended = proof.loss == LossState::restoring && proof.latest.database != 0;
        if (!ended) return false;
        mysql.execute(statement(sql::delete_changes_from_position)
                          .then(statement(sql::insert_change, proof.latest.database, 0, Sql{"NULL"})));
        return true;
    });
    return ended;
}

}  // namespace seckill
