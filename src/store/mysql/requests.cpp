#include "store/mysql/requests.hpp"

#include "store_sql.hpp"

namespace seckill {

Answer<std::int64_t> once(MySql& mysql, const std::optional<RequestKey>& key,
                          const std::function<Answer<std::int64_t>()>& work) {
    if (!key) return mysql.decide(work);
    return mysql.decide([&]() -> Answer<std::int64_t> {
        mysql.execute(statement(sql::claim_request, key->key, key->fingerprint));
        std::string fingerprint;
        std::optional<std::int64_t> earlier;
        mysql.query(statement(sql::select_request, key->key),
                    [&](Row row) { row.read(fingerprint, earlier); });
        if (fingerprint != key->fingerprint) return deny(Denial::key_reused);
        if (earlier) return *earlier;

        auto result = work();
        if (result) mysql.execute(statement(sql::record_result, *result, key->key));
        return result;
    });
}

void prune_requests(MySql& mysql, std::chrono::seconds age) {
    mysql.execute(statement(sql::delete_old_requests, age));
}

}  // namespace seckill
