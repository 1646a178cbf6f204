#include "records/server.hpp"

#include "records_sql.hpp"

namespace seckill::records {

ServerFacts server_facts(Connection& mysql) {
    ServerFacts facts;
    mysql.query(statement(sql::server_facts), [&](Row row) {
        row.read(facts.version, facts.clock, facts.flush_log_at_commit, facts.binary_log,
                 facts.sync_binary_log, facts.read_only, facts.tables_without_transactions);
    });
    return facts;
}

}  // namespace seckill::records
