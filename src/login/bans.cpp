#include "login/bans.hpp"

#include <algorithm>
#include <iterator>

#include "base/log.hpp"
#include "login/ban_copy.hpp"
#include "login_sql.hpp"

namespace seckill::login {
namespace {

Rows bans_of(BuyerId buyer) {
    return {"seckill_ban", statement("user_id = ?", buyer)};
}

/// With the bans locked. Returns how many there are.
std::int64_t bring_copy_in_step(Stores& stores, Transaction& transaction, std::int64_t edition) {
    transaction.journal_what_it_read();
    if (const auto copy = read_ban_copy(stores.redis, Reading::only_head); copy && copy->edition == edition)
        return copy->size;
    const auto buyers = banned_buyers(transaction);
    replace_ban_copy(stores.redis, edition, stores.environment.random_number(), buyers);
    return std::ssize(buyers);
}

/// Before the commit, so that a change which was answered with yes is on its way to every gateway. If the
/// commit is lost, the editions differ, and the keeper makes the copy anew.
void publish(Stores& stores, Transaction& transaction, std::int64_t before, BuyerId buyer, bool is_banned) {
    const auto edition = stores.environment.random_number();
    transaction.write({"seckill_ban_list", Sql{"TRUE"}}, statement(sql::set_ban_edition, edition));
    stores.may_have_changed = true;
    if (!change_ban_copy(stores.redis, before, edition, buyer, is_banned))
        throw std::runtime_error{"Redis has just lost its copy of the bans"};
}

}  // namespace

std::optional<Ban> find_ban(Reader& mysql, BuyerId buyer) {
    std::optional<Ban> found;
    mysql.query(statement(sql::select_ban, buyer), [&](Row row) {
        auto& [reason, actor, time] = found.emplace();
        row.read(reason, actor, time);
    });
    return found;
}

std::vector<BuyerId> banned_buyers(Reader& mysql) {
    return mysql.column<BuyerId>(statement(sql::banned_buyers));
}

std::vector<BuyerId> banned_buyers_in_lines(Reader& mysql) {
    return mysql.column<BuyerId>(statement(sql::banned_buyers_in_lines));
}

void note_entrants(Transaction& transaction, std::span<const BuyerId> buyers) {
    if (buyers.empty()) return;
    transaction.write(Unjournalled::recomputed,
                      statement(sql::doubt_that_bans_left_lines, statement("user_id IN (?)", buyers)));
}

std::int64_t edition_of_bans(Reader& mysql) {
    return mysql.value(statement(sql::ban_edition, Sql{})).value();
}

std::int64_t lock_bans(Transaction& transaction) {
    return transaction.value(statement(sql::ban_edition, Sql{"FOR UPDATE"})).value();
}

Answer<Ban> record_ban(Stores& stores, const Buyer& buyer, const std::optional<std::string>& reason,
                       std::string_view actor) {
    return stores.decide([&](Transaction& transaction) -> Answer<Ban> {
        const auto edition = lock_bans(transaction);
        const auto count = bring_copy_in_step(stores, transaction, edition);
        if (find_ban(transaction, buyer.id)) {
            if (reason)
                transaction.write(bans_of(buyer.id), statement(sql::set_ban_reason, reason, buyer.id));
            return find_ban(transaction, buyer.id).value();
        }
        if (count >= max_bans) return deny(Denial::too_many_bans);
        const auto id = transaction.value(statement(sql::any_ban_of, buyer.id));
        transaction.write(bans_of(buyer.id),
                          statement(sql::write_ban, id.value_or(stores.environment.random_number()), buyer.id,
                                    buyer.subject, reason, actor));
        publish(stores, transaction, edition, buyer.id, /*is_banned=*/true);
        return find_ban(transaction, buyer.id).value();
    });
}

bool lift_ban(Stores& stores, BuyerId buyer, std::string_view actor) {
    bool was_banned = false;
    stores.transact([&](Transaction& transaction) {
        const auto edition = lock_bans(transaction);
        bring_copy_in_step(stores, transaction, edition);
        was_banned = transaction.write(bans_of(buyer), statement(sql::lift_ban, actor, buyer)) > 0;
        if (was_banned) publish(stores, transaction, edition, buyer, /*is_banned=*/false);
        return was_banned;
    });
    return was_banned;
}

void keep_ban_copy(Stores& stores) {
    const auto copy = read_ban_copy(stores.redis, Reading::only_head);
    if (copy && copy->edition == edition_of_bans(stores.mysql)) return;
    stores.transact([&](Transaction& transaction) {
        bring_copy_in_step(stores, transaction, lock_bans(transaction));
        return false;
    });
}

void take_bans_from_redis(Stores& stores, Transaction& transaction) {
    if (auto copy = read_ban_copy(stores.redis, Reading::buyers_too)) {
        std::ranges::sort(copy->buyers);
        const auto in_mysql = banned_buyers(transaction);
        std::vector<BuyerId> differing;
        std::ranges::set_symmetric_difference(copy->buyers, in_mysql, std::back_inserter(differing));
        for (const auto buyer : differing) {
            const bool is_banned = std::ranges::binary_search(copy->buyers, buyer);
            log::warn(is_banned ? "ban_restored" : "ban_lifted_again", {{"buyer", buyer}});
            const auto id = transaction.value(statement(sql::any_ban_of, buyer));
            transaction.write(Unjournalled::recomputed,
                              is_banned
                                  ? statement(sql::write_ban, id.value_or(stores.environment.random_number()),
                                              buyer, "", std::optional<std::string>{}, by_system)
                                  : statement(sql::lift_ban, by_system, buyer));
        }
        transaction.write(Unjournalled::recomputed, statement(sql::set_ban_edition, copy->edition));
    }
    transaction.write(Unjournalled::recomputed, statement(sql::doubt_that_bans_left_lines, Sql{"TRUE"}));
}

}  // namespace seckill::login
