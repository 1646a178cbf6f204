#pragma once

#include "journal/stores.hpp"
#include "model/sale.hpp"
#include "purchase/id_pool.hpp"

namespace seckill::line {

/// Gives free units to the entries that wait for them, and ends the entries of a sale that has ended.
class HandOver {
public:
    explicit HandOver(Stores& stores);
    HandOver(const HandOver&) = delete;
    /// Zeroes the metric, which the next keeper reports.
    ~HandOver();

    /// Takes one bounded piece of each line that has work. Returns whether one may have more.
    bool run();

private:
    std::vector<KeyTag> sales_with_waiting_entries();
    bool serve(KeyTag sale, bool has_ended);

    Stores& stores_;
    purchase::IdPool ids_;
};

}  // namespace seckill::line
