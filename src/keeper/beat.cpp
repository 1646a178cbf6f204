#include "keeper/beat.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "keeper_sql.hpp"

namespace seckill::keeper {
namespace {

metrics::Gauge journal_bytes{{"journal_bytes", "The size of the journal in Redis."}};
metrics::Gauge journal_dropped{
    {"journal_dropped_entries", "Entries that the journal has dropped to keep to its bound."}};
metrics::Gauge journal_reach_seconds{
    {"journal_reach_seconds",
     "The age of the oldest backup that the journal can bring up to date; -1 for any."}};

}  // namespace

Beat::~Beat() {
    journal_bytes = journal_dropped = journal_reach_seconds = 0;
}

void Beat::run() {
    const auto head = read_journal_head(stores_.redis);
    if (!head) return;
    stores_.transact([&](Transaction& transaction) {
        if (const auto old = transaction.value(statement(sql::last_old_change, head->position.number)))
            transaction.write(Unjournalled::redis_has_it, statement(sql::delete_changes, old));
        transaction.beat();
        return true;
    });

    const auto now = stores_.environment.now();
    const auto reach = journal_reach(stores_.redis, now, stores_.policy.retain);
    journal_bytes = reach.bytes;
    journal_dropped = reach.dropped;
    journal_reach_seconds = reach.since ? std::max<std::int64_t>(0, (now - *reach.since).count() / 1000) : -1;
    if (reach.dropped > 0 && !std::exchange(has_warned_, true))
        log::warn("journal_dropping",
                  {{"reach_seconds", journal_reach_seconds.load()},
                   {"change", "back up more often than that, or raise redis.journal_megabytes"}});
}

}  // namespace seckill::keeper
