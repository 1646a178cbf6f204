#include "journal/requests.hpp"

#include "journal_sql.hpp"

namespace seckill {

Answer<std::int64_t> once(Stores& stores, const std::optional<RequestKey>& key,
                          const std::function<Answer<std::int64_t>()>& work) {
    if (!key) return stores.decide(work);
    auto& mysql = stores.mysql;
    return stores.decide([&]() -> Answer<std::int64_t> {
        mysql.execute(statement(sql::claim_request, key->key, key->fingerprint));
        std::string fingerprint;
        std::optional<std::int64_t> earlier;
        mysql.query(statement(sql::select_request, key->key),
                    [&](Row row) { row.read(fingerprint, earlier); });
        if (fingerprint != key->fingerprint) return deny(Denial::key_reused);
        if (earlier) return *earlier;

        auto result = work();
        if (!result) return result;
        mysql.execute(statement(sql::record_result, *result, key->key));
        mysql.changes().rows.push_back(
            {"seckill_request", statement("request_key = CAST(? AS BINARY)", key->key)});
        return result;
    });
}

void prune_requests(MySql& mysql, std::chrono::seconds age) {
    mysql.execute(statement(sql::delete_old_requests, age));
}

}  // namespace seckill
