#include "buyers/ban.hpp"

#include <algorithm>
#include <exception>

#include "buyers/look_up.hpp"
#include "buyers_sql.hpp"
#include "line/on_behalf.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::buyers {
namespace {

/// One sale that fails does not keep them in the others. Returns what MySQL will have.
std::vector<line::Answered> leave_every_line(Stores& stores, std::span<const line::Entrant> entrants) {
    std::vector<line::Answered> answers;
    std::exception_ptr failure;
    for (const auto& sale : sales_with_lines(stores.mysql)) {
        try {
            answers.push_back(line::ask_for(stores, sale, purchase::Action::leave, entrants));
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
    return answers;
}

}  // namespace

Answer<login::Ban> ban(Stores& stores, const Buyer& buyer, const std::optional<std::string>& reason,
                       std::string_view actor) {
    refuse_user_id_as_subject(stores, buyer);
    auto recorded = login::record_ban(stores, buyer, reason, actor);
    if (!recorded) return recorded;
    stores.may_have_changed = true;
    for (const auto& answer : leave_every_line(stores, std::array{line::Entrant{buyer}})) {
        if (!answer.is_vouched_for)
            line::await(stores, [&] { return line::are_stored(stores, answer.backings); });
    }
    return recorded;
}

void take_banned_out_of_lines(Stores& stores) {
    constexpr std::size_t page_size = 256;
    for (std::int64_t after = -1;;) {
        stores.check_wanted();
        std::vector<line::Entrant> entrants;
        std::vector<std::tuple<std::int64_t, std::int64_t>> bans;
        stores.mysql.query(statement(sql::bans_in_lines, after, page_size), [&](Row row) {
            auto& buyer = entrants.emplace_back().buyer;
            std::int64_t doubts = 0;
            row.read(after, buyer.id, buyer.subject, doubts);
            bans.emplace_back(after, doubts);
        });
        if (entrants.empty()) return;
        const auto is_stored = [&](const line::Answered& answer) {
            return line::are_stored(stores, answer.backings);
        };
        if (std::ranges::all_of(leave_every_line(stores, entrants), is_stored)) {
            stores.transact([&](Transaction& transaction) {
                return transaction.write(Unjournalled::recomputed, statement(sql::note_lines_left, bans)) > 0;
            });
        }
        if (entrants.size() < page_size) return;
    }
}

}  // namespace seckill::buyers
