#pragma once

#include <map>
#include <set>
#include <string>

#include "journal/transaction.hpp"
#include "model/sale.hpp"

// A sale's sku and campaign, which tie it to the shop's goods and to other sales.
namespace seckill::sales {

/// Those of some sales.
struct Names {
    Names() = default;
    explicit Names(const Terms& terms) { add(terms); }

    void add(const Terms& terms);

    std::set<std::string> campaigns;
    std::set<std::string> skus;
};

/// Keeps every spelling of the names from other transactions until this one ends.
void lock_names(Transaction& transaction, const Names& names);

/// How the sales, apart from `own`, spell some names.
class Spellings {
public:
    Spellings(Reader& mysql, const Names& names, SaleId own = {});

    /// Throws `Invalid` if another sale has nearly, but not exactly, the same campaign or sku.
    void refuse_respelt(const Terms& terms) const;

private:
    /// By the form in which names that mean the same are equal.
    using ByFolded = std::map<std::string, std::set<std::string>>;

    ByFolded campaigns_;
    ByFolded skus_;
};

/// Call it with a locked sale whose terms have just been changed from `before`. Its orders, and its wins that
/// are still on their way, keep the sku and price that they had.
void keep_past_orders_as_they_are(Transaction& transaction, Sale& sale, const Terms& before);

}  // namespace seckill::sales
