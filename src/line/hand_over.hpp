#pragma once

#include "journal/stores.hpp"
#include "model/sale.hpp"
#include "purchase/id_pool.hpp"

namespace seckill::line {

/// Gives free units to the entries that wait for them, and ends the entries of a sale that has ended.
class HandOver {
public:
    explicit HandOver(Stores& stores);

    /// Takes one bounded piece of each line that has work. Returns whether one may have more.
    bool run();
    /// How long to rest otherwise. Each active sale costs Redis a command in each run.
    [[nodiscard]] std::chrono::milliseconds pause() const;

private:
    std::vector<KeyTag> sales_with_waiting_entries();
    bool serve(KeyTag sale, bool has_ended);

    Stores& stores_;
    purchase::IdPool ids_;
    std::size_t candidates_ = 0;
};

}  // namespace seckill::line
