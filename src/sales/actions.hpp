#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "journal/transaction.hpp"
#include "model/sale.hpp"

// The log of who did what to a sale.
namespace seckill::sales {

struct Action {
    std::int64_t id = 0;
    SaleId sale{};
    /// create, edit, pause, resume, restock, repair, settle, call_off or delete.
    std::string verb;
    std::string actor;
    /// {"payValue":{"from":8000,"to":9900}}, with no `from` or `to` where there was or is nothing.
    boost::json::object changes;
    Instant time;
};

/// Of a sale that is created there is no `before`, and of one that is deleted no `after`.
boost::json::object changes_between(const Terms* before, const Terms* after, const Zone& zone);

/// In the transaction that does it.
void record_action(Transaction& transaction, SaleId sale, std::string_view verb, std::string_view actor,
                   const boost::json::object& changes);

using ChangesOfSale = std::pair<SaleId, boost::json::object>;
void record_actions(Transaction& transaction, std::string_view verb, std::string_view actor,
                    std::span<const ChangesOfSale> sales);

/// Newest first.
std::vector<Action> list_actions(Reader& mysql, std::optional<SaleId> sale,
                                 std::optional<std::int64_t> before, std::size_t limit);

bool end_was_edited_within(Reader& mysql, SaleId sale, std::chrono::milliseconds span);

}  // namespace seckill::sales
