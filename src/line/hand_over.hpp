#pragma once

#include "model/sale.hpp"
#include "purchase/id_pool.hpp"
#include "store/stores.hpp"

namespace seckill::line {

/// Gives free units to the entries that wait for them, and ends the entries of a sale that has ended.
class HandOver {
public:
    explicit HandOver(Stores& stores);
    HandOver(const HandOver&) = delete;
    ~HandOver();

    /// Takes one bounded piece of each line that has work. Returns whether one may have more.
    bool run(std::span<const Sale> sales);

private:
    bool serve(const Sale& sale, bool has_ended);

    Stores& stores_;
    purchase::IdPool ids_;
};

}  // namespace seckill::line
