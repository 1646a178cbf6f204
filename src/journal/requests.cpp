#include "journal/requests.hpp"

#include "journal_sql.hpp"

namespace seckill {

Answer<std::int64_t> once(Stores& stores, const std::optional<RequestKey>& key,
                          const std::function<Answer<std::int64_t>(Transaction&)>& work) {
    if (!key) return stores.decide(work);
    return stores.decide([&](Transaction& transaction) -> Answer<std::int64_t> {
        transaction.write(Unjournalled::harmless_to_lose,
                          statement(sql::claim_request, key->key, key->fingerprint));
        std::string fingerprint;
        std::optional<std::int64_t> earlier;
        transaction.query(statement(sql::select_request, key->key),
                          [&](Row row) { row.read(fingerprint, earlier); });
        if (fingerprint != key->fingerprint) return deny(Denial::key_reused);
        if (earlier) return *earlier;

        auto result = work(transaction);
        if (!result) return result;
        transaction.write({"seckill_request", statement("request_key = CAST(? AS BINARY)", key->key)},
                          statement(sql::record_result, *result, key->key));
        return result;
    });
}

std::optional<std::int64_t> result_under_key(Reader& mysql, std::string_view key) {
    std::string fingerprint;
    std::optional<std::int64_t> result;
    mysql.query(statement(sql::select_request, key), [&](Row row) { row.read(fingerprint, result); });
    return result;
}

void prune_requests(Transaction& transaction, std::chrono::seconds age) {
    transaction.write(Unjournalled::harmless_to_lose, statement(sql::delete_old_requests, age));
}

}  // namespace seckill
