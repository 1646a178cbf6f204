#pragma once

#include <cstdint>
#include <string_view>

#include "journal/stores.hpp"
#include "model/sale.hpp"

namespace seckill::sales {

/// The next thing that the keeper should do for a sale.
enum class Remedy : std::uint8_t { none, load, rebuild, finish_restock, configure, save_pause, retire };

struct Diagnosis {
    Remedy remedy = Remedy::none;
    /// Why it needs a rebuild.
    std::string_view reason;
};

/// Whether a rebuild has the sale closed, and has shown a sign of life in the last seconds.
bool is_being_rebuilt(const LiveSale& live);

/// Compares the two sides' figures. It is exact only if the sale's row was locked while both were read.
Diagnosis diagnose(Stores& stores, const Sale& sale, const LiveSale& live);

}  // namespace seckill::sales
