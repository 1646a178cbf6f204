#pragma once

#include <optional>
#include <set>
#include <span>

#include "journal/transaction.hpp"
#include "store/mysql/sale_rows.hpp"

// Locking and writing the rows that store/mysql/sale_rows.hpp reads.
namespace seckill {

SaleId insert_voucher(Transaction& transaction, const Terms& terms);
/// Inserts the three rows of each, from its terms, total and use, and gives it its id.
void insert_sales(Transaction& transaction, std::span<Sale> sales);

/// Locks a sale until the transaction ends, and adopts it if someone else made it.
std::optional<Sale> lock_sale(Transaction& transaction, SaleId id);
void lock_sales(Transaction& transaction, const std::set<SaleId>& ids);

/// These write a locked sale back: its counters and flags, and some of its terms.
void update_sale(Transaction& transaction, const Sale& sale);
void update_terms(Transaction& transaction, const Sale& sale, std::span<const Field* const> fields);
/// Makes a sale `ruled` if it has a rule.
void note_rules(Transaction& transaction, Sale& sale);

void add_to_stock(Transaction& transaction, std::span<const SaleId> ids, std::int64_t units);

}  // namespace seckill
