#include "journal/requests.hpp"

#include "journal_sql.hpp"

namespace seckill {
namespace {

struct Request {
    std::string fingerprint;
    std::optional<std::int64_t> result;
};

std::optional<Request> find_request(Reader& mysql, std::string_view key) {
    std::optional<Request> found;
    mysql.query(statement(sql::select_request, key), [&](Row row) {
        auto& [fingerprint, result] = found.emplace();
        row.read(fingerprint, result);
    });
    return found;
}

}  // namespace

Answer<std::int64_t> once(Stores& stores, const std::optional<RequestKey>& key,
                          const std::function<Answer<std::int64_t>(Transaction&)>& work) {
    if (!key) return stores.decide(work);
    return stores.decide([&](Transaction& transaction) -> Answer<std::int64_t> {
        transaction.write(Unjournalled::harmless_to_lose,
                          statement(sql::claim_request, key->key, key->fingerprint));
        const auto claimed = find_request(transaction, key->key).value_or(Request{});
        if (claimed.fingerprint != key->fingerprint) return deny(Denial::key_reused);
        if (claimed.result) return *claimed.result;

        auto result = work(transaction);
        if (!result) return result;
        transaction.write({"seckill_request", statement("request_key = CAST(? AS BINARY)", key->key)},
                          statement(sql::record_result, *result, key->key));
        return result;
    });
}

Answer<std::int64_t> noting_the_end(Stores& stores, const std::optional<RequestKey>& key,
                                    const std::function<Answer<std::int64_t>()>& work) {
    if (!key) return work();
    const auto earlier = find_request(stores.mysql, key->key);
    if (earlier && earlier->fingerprint != key->fingerprint) return deny(Denial::key_reused);
    const auto result = work();
    if (result) once(stores, key, [&](Transaction&) { return result; });
    return result;
}

std::optional<std::int64_t> result_under_key(Reader& mysql, std::string_view key) {
    return find_request(mysql, key).value_or(Request{}).result;
}

void prune_requests(Transaction& transaction, std::chrono::seconds age) {
    transaction.write(Unjournalled::harmless_to_lose, statement(sql::delete_old_requests, age));
}

}  // namespace seckill
