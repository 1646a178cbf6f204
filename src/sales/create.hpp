#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/invalid.hpp"
#include "journal/requests.hpp"
#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

namespace seckill::sales {

struct NewVoucher {
    Terms terms;
    /// Makes it a sale.
    std::optional<std::int64_t> stock;
    Use use = Use::real;
};

/// A sale is open for buying on return unless Redis failed: then the keeper loads it.
Answer<SaleId> create_voucher(Stores& stores, const NewVoucher& voucher,
                              std::string_view actor = by_command_line,
                              const std::optional<RequestKey>& key = {});

/// Says which of several new sales cannot be.
class InvalidSale : public Invalid {
public:
    InvalidSale(const Invalid& cause, std::size_t place) : Invalid{cause}, index{place} {}

    std::size_t index;
};

// The steps of `create_voucher`, for making many sales at once. Each of these has a stock.

void lock_names_of_new_sales(Transaction& transaction, std::span<const NewVoucher> sales);
/// Throws `InvalidSale` for terms that cannot be, or that are probably a slip.
void check_new_sales(Stores& stores, std::span<const NewVoucher> sales);
/// Inserts them with a few statements, so give it no more than one journal entry can hold.
std::vector<SaleId> insert_new_sales(Stores& stores, Transaction& transaction,
                                     std::span<const NewVoucher> sales, std::string_view actor);
void open_new_sales(Stores& stores, std::span<const SaleId> ids);

/// Gives a draw its secret, unless it has one. That happens with the sale's creation, so that the commitment
/// is public before the first entry.
void prepare_draw(Stores& stores, Transaction& transaction, SaleId id);

}  // namespace seckill::sales
