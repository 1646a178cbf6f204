#include "sales/actions.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "sales_sql.hpp"

namespace seckill::sales {
namespace {

template <typename T>
void put_value(boost::json::object& change, std::string_view key, const T& value, const Zone& zone) {
    if constexpr (requires { value.has_value(); }) {
        if (value) put_value(change, key, *value, zone);
    } else if constexpr (std::same_as<T, Instant>) {
        change[key] = zone.format(value);
    } else if constexpr (std::same_as<T, std::chrono::seconds>) {
        change[key] = value.count();
    } else {
        change[key] = value;
    }
}

}  // namespace

boost::json::object changes_between(const Terms* before, const Terms* after, const Zone& zone) {
    boost::json::object changes;
    for (const auto& field : sale_fields()) {
        if (before != nullptr && after != nullptr ? !field.differs(*before, *after) : field.name.empty())
            continue;
        boost::json::object change;
        if (before != nullptr)
            field.visit([&](const auto& value) { put_value(change, "from", value, zone); }, *before);
        if (after != nullptr)
            field.visit([&](const auto& value) { put_value(change, "to", value, zone); }, *after);
        if (!change.empty()) changes[field.name.empty() ? field.column : field.name] = std::move(change);
    }
    return changes;
}

void record_actions(Transaction& transaction, std::string_view verb, std::string_view actor,
                    std::span<const ChangesOfSale> sales) {
    std::vector<std::tuple<SaleId, std::string_view, std::string_view, std::string>> rows;
    for (const auto& [sale, changes] : sales)
        rows.emplace_back(sale, verb, actor, boost::json::serialize(changes));
    transaction.insert_numbered("seckill_action", statement(sql::insert_actions, rows));
}

void record_action(Transaction& transaction, SaleId sale, std::string_view verb, std::string_view actor,
                   const boost::json::object& changes) {
    record_actions(transaction, verb, actor, std::array{ChangesOfSale{sale, changes}});
}

std::vector<Action> list_actions(Reader& mysql, std::optional<SaleId> sale,
                                 std::optional<std::int64_t> before, std::size_t limit) {
    std::vector<Action> actions;
    mysql.query(statement(sql::select_actions, sale, before, limit), [&](Row row) {
        auto& action = actions.emplace_back();
        std::string changes;
        row.read(action.id, action.sale, action.verb, action.actor, changes, action.time);
        action.changes = boost::json::parse(changes).as_object();
    });
    return actions;
}

bool end_was_edited_within(Reader& mysql, SaleId sale, std::chrono::milliseconds span) {
    return mysql
        .value(statement(sql::recent_edit_of_end, sale, std::chrono::ceil<std::chrono::seconds>(span)))
        .has_value();
}

}  // namespace seckill::sales
