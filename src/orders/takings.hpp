#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "journal/stores.hpp"
#include "model/takings.hpp"

// Takings are kept as running sums, so that asking for them reads no order. Each sale has a sum for every
// second and every quarter of an hour in which it took something, and one for all time. A period is made of
// the quarters inside it and the seconds at its edges.
namespace seckill::orders {

/// Amounts that are yet to be added to those sums.
class TakingsChange {
public:
    void add(SaleId sale, const Movement& movement);
    void add(const Order& order);
    void subtract(const Order& order);

    /// What the sums of a sale lack of what its orders say. `mysql` must show a single moment.
    static TakingsChange missing_in(Reader& mysql, SaleId sale);

    /// In all, over all time.
    [[nodiscard]] Takings total() const;
    [[nodiscard]] bool empty() const;
    void write(Transaction& transaction) const;

private:
    /// By sale, span and beginning, as in `seckill_takings`.
    std::map<std::tuple<SaleId, std::int64_t, std::int64_t>, Takings> sums_;
};

/// Corrects the sums of a sale while its payments go on. Returns whether they were wrong.
bool recount_takings(Stores& stores, SaleId sale);

/// Drills and the demo count only where `sale` names one.
struct TakingsFilter {
    std::optional<SaleId> sale;
    std::optional<std::string> campaign;
    /// From then, and before then.
    std::optional<Instant> from;
    std::optional<Instant> to;
};

/// These two leave out the sales and the days that took nothing. Days are those of the shop's zone.
std::map<SaleId, Takings> takings_by_sale(Reader& mysql, const TakingsFilter& filter);
std::map<std::chrono::sys_days, Takings> takings_by_day(Reader& mysql, const TakingsFilter& filter);

std::map<SaleId, Takings> takings_of_sales(Reader& mysql, std::span<const SaleId> sales);

}  // namespace seckill::orders
