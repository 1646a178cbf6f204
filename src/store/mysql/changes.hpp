#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/ids.hpp"
#include "store/mysql/statement.hpp"

namespace seckill {

/// Orders and lines each have a feed of events, with a sequence of its own.
enum class Feed : std::uint8_t { orders, line };

/// What the running transaction has noted for its commit, which numbers the events and writes the journal.
struct Changes {
    /// One row of a feed.
    struct Events {
        Feed feed = Feed::orders;
        std::string state;
        std::string actor;
        std::int64_t count = 0;
        std::string packed;
    };
    struct Rows {
        std::string_view table;
        Sql where;
    };

    std::vector<Events> events;
    /// The journal gets these as they stand at the commit: the three rows of each sale, then the others.
    std::set<SaleId> sales;
    std::vector<Rows> rows;
    std::set<SaleId> deleted_sales;
    /// The highest id among the orders whose state changes.
    OrderId newest_order{};

    /// What `end_journal_piece` has taken out of the above. Each is committed as a change of its own.
    struct Piece {
        std::string body;
        SaleId last_sale{};
    };
    std::vector<Piece> pieces;

    /// Storing an order needs no entry, because Redis has its claim.
    [[nodiscard]] bool need_journal() const {
        return !sales.empty() || !rows.empty() || !deleted_sales.empty() || !pieces.empty();
    }
};

}  // namespace seckill
