#include "buyers/scrub.hpp"

#include <limits>
#include <set>

#include "buyers_sql.hpp"
#include "orders/displace.hpp"

namespace seckill::buyers {
namespace {

/// Returns whether the row was an erased buyer's. Orders, rejected orders and bans have both of these
/// columns.
bool rename(RowImage& row, const Erased& erased) {
    const auto alias =
        row.values.contains("user_id") ? erased.alias_of(row.number("id").value_or(0)) : std::nullopt;
    if (!alias || row.number("user_id") == number(*alias)) return false;
    for (auto& [column, value] : row.values) {
        if (column == "user_id") value = std::to_string(number(*alias));
        if (column == "subject" || column.ends_with("_request") ||
            (column == "reason" && row.table == "seckill_ban"))
            value.reset();
        if (column == "later_changes" && value) value = without_free_text(*value);
    }
    return true;
}

/// An entry that has nothing of theirs, or that nobody can read, stays byte for byte.
std::string renamed_in_entry(std::string_view body, const Erased& erased) try {
    auto changes = read_changes(body);
    bool has_changed = false;
    for (auto& row : changes.rows) has_changed = rename(row, erased) || has_changed;
    for (auto& row : changes.events) {
        auto packed =
            row.feed == Feed::orders ? erased.in_order_events(row.packed) : erased.in_line_events(row.packed);
        has_changed = has_changed || packed != row.packed;
        row.packed = std::move(packed);
    }
    return has_changed ? write_changes(changes) : std::string{body};
} catch (const std::exception&) {
    return std::string{body};
}

std::string digits_of(std::optional<BuyerId> buyer) {
    return buyer ? std::to_string(number(*buyer)) : "";
}

}  // namespace

Scrubber::Scrubber(Transaction& transaction, const Erased& erased, std::optional<BuyerId> known_as)
    : transaction_{transaction}, erased_{erased}, known_as_{digits_of(known_as)} {
    transaction.write(Unjournalled::harmless_to_lose, statement(sql::take_turn_to_scrub));
}

void Scrubber::rename_in_lists() {
    // The keys of one sale's rows rise with its commits, as those of the feeds do with all commits.
    std::set<SaleId> sales;
    for (const auto& [reference, item] : erased_.items) sales.insert(item.sale);
    for (const auto sale : sales) {
        rename_in({"seckill_line", "id", "changes"}, sale, std::bind_front(&Erased::in_entries, &erased_));
        rename_in({"seckill_release", "id", "orders"}, sale, std::bind_front(&Erased::in_holders, &erased_));
    }
    rename_in({"seckill_event", "last_sequence", "orders"}, {},
              std::bind_front(&Erased::in_order_events, &erased_));
    rename_in({"seckill_line_event", "last_sequence", "orders"}, {},
              std::bind_front(&Erased::in_line_events, &erased_));
    rename_in({"zz_seckill_change", "number", "entry"}, {},
              [this](std::string_view body) { return renamed_in_entry(body, erased_); });
}

void Scrubber::rename_in(const List& list, std::optional<SaleId> sale,
                         const std::function<std::string(std::string_view)>& renamed) {
    const Sql table{std::string{list.table}};
    const Sql key{std::string{list.key}};
    const Sql column{std::string{list.column}};
    const auto which = sale ? statement("voucher_id = ?", sale) : Sql{"TRUE"};
    auto& last = read_through_[{list.table, sale}];
    for (std::int64_t before = -1; last != before;) {
        before = last;
        std::vector<Sql> updates;
        transaction_.query(
            statement(sql::texts_that_mention, table, key, column, known_as_, which, last), [&](Row row) {
                std::string text;
                row.read(last, text);
                if (text.empty()) return;
                if (const auto after = renamed(text); after != text)
                    updates.push_back(statement(sql::replace_text, table, column, after, key, last));
            });
        for (const auto& update : updates) transaction_.write(Unjournalled::recomputed, update);
    }
}

void Scrubber::rename_in_rows() {
    const auto which =
        known_as_.empty() ? Sql{"TRUE"} : statement("e.reference IN (?)", erased_.items | std::views::keys);
    std::map<OrderId, std::optional<std::string>> orders;
    transaction_.query(statement(sql::orders_to_rename, which), [&](Row row) {
        OrderId id{};
        row.read(id);
        row.read(orders[id]);
    });
    for (const auto& [id, later_changes] : orders | std::views::reverse) rename_order(id, later_changes);
    for (const auto text : {sql::forget_twice_rejected, sql::rename_rejected_orders, sql::rename_bans,
                            sql::forget_set_aside_copies})
        transaction_.write(Unjournalled::recomputed, statement(text, which));
}

void Scrubber::rename_order(OrderId order, const std::optional<std::string>& later_changes) try {
    transaction_.write(
        Unjournalled::recomputed,
        statement(sql::rename_order, erased_.alias_of(number(order)),
                  later_changes ? std::optional{without_free_text(*later_changes)} : std::nullopt, order));
} catch (const MySqlError& error) {
    if (!error.duplicate_key()) throw;
    // After a gap, the dump has brought back an order that had ended, beside the buyer's later one.
    orders::displace(transaction_, {&order, 1});
}

void scrub_journal(Stores& stores, const Erased& erased, std::optional<BuyerId> known_as) {
    const auto digits = digits_of(known_as);
    rewrite_journal(stores.redis, [&](const std::string& body) {
        stores.check_wanted();
        return body.find(digits) == std::string::npos ? body : renamed_in_entry(body, erased);
    });
}

}  // namespace seckill::buyers
