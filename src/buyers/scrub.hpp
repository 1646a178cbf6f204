#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "journal/stores.hpp"
#include "model/erased.hpp"

namespace seckill::buyers {

/// Renames erased buyers in MySQL. None of this is journalled: a recovery does it again from
/// `seckill_erased`.
class Scrubber {
public:
    /// Waits for any other to finish, since buyers share the rows of a list.
    /// If they are all of one buyer whose id is still known, MySQL sends only the texts that have it.
    Scrubber(Transaction& transaction, const Erased& erased, std::optional<BuyerId> known_as = {});

    /// In the lists of entries, events, releases and changes. That reads them all and locks no sale. A second
    /// call reads only what has been added since the first.
    void rename_in_lists();
    /// In orders and bans.
    void rename_in_rows();

private:
    struct List {
        std::string_view table;
        std::string_view key;
        std::string_view column;
    };

    void rename_in(const List& list, std::optional<SaleId> sale,
                   const std::function<std::string(std::string_view)>& renamed);
    void rename_order(OrderId order, const std::optional<std::string>& later_changes);

    Transaction& transaction_;
    const Erased& erased_;
    std::string known_as_;
    std::map<std::pair<std::string_view, std::optional<SaleId>>, std::int64_t> read_through_;
};

/// Renames them in Redis's journal.
void scrub_journal(Stores& stores, const Erased& erased, std::optional<BuyerId> known_as);

}  // namespace seckill::buyers
