#include "login/ended_logins.hpp"

#include <algorithm>

#include "login/logins.hpp"
#include "login_sql.hpp"

namespace seckill::login {
namespace {

/// The set of the histories in which the ended sessions have been removed.
constexpr std::string_view checked_histories_key = "seckill:checked_histories";

void remove_from_redis(Redis& redis, const std::vector<std::string>& tokens) {
    redis::Request request;
    for (const auto& token : tokens) request.add("UNLINK", session_key(token));
    redis.execute(std::move(request));
}

}  // namespace

bool end_session(Stores& stores, std::string_view token, std::chrono::milliseconds least_memory) {
    constexpr std::int64_t never_expires = -1;
    const auto key = session_key(token);
    // Redis goes first, so that a logout takes effect while MySQL is away.
    stores.may_have_changed = true;
    const auto replies = stores.redis.execute(redis::Request{}.add("PTTL", key).add("UNLINK", key));
    const auto time_left = replies.front().integer();
    const std::chrono::milliseconds memory =
        time_left == never_expires ? std::chrono::years{10}
                                   : std::max(least_memory, std::chrono::milliseconds{time_left});
    try {
        stores.transact([&](Transaction& transaction) {
            transaction.write(
                {"seckill_ended_login", statement("token = ?", token)},
                statement(sql::insert_ended_login, token, std::chrono::ceil<std::chrono::seconds>(memory)));
            return true;
        });
    } catch (const std::exception&) {
        if (!stores.redis.vouches(replies.back().origin())) throw;
    }
    return replies.back().integer() > 0;
}

void end_sessions_again(Stores& stores, std::string_view history) {
    // On a cluster this key's own master may be down, and a full Redis refuses to add to it. Both only cost
    // time.
    const auto checked =
        stores.redis.try_execute(redis::Request{}.add("SMISMEMBER", checked_histories_key, history)).front();
    if (!checked.failed() && checked.array().at(0).integer() == 1) return;
    for (std::string last;;) {
        const auto tokens = stores.mysql.column<std::string>(statement(sql::ended_logins_after, last));
        if (tokens.empty()) break;
        remove_from_redis(stores.redis, tokens);
        last = tokens.back();
    }
    stores.redis.try_execute(redis::Request{}.add("SADD", checked_histories_key, history));
}

void keep_sessions_ended(Stores& stores) {
    std::vector<std::string> latest;
    stores.transact([&](Transaction& transaction) {
        latest = transaction.column<std::string>(statement(sql::lately_ended_logins));
        return transaction.write(Unjournalled::harmless_to_lose, statement(sql::forget_expired_logins)) > 0;
    });
    remove_from_redis(stores.redis, latest);
    for (const auto& master : stores.redis.survey()) {
        if (!master.history.empty()) end_sessions_again(stores, master.history);
    }
}

}  // namespace seckill::login
