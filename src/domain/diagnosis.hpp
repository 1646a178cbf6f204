#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "domain/sale.hpp"

namespace seckill::domain {

/// The next thing that the keeper should do for a sale.
enum class Remedy : std::uint8_t { none, load, rebuild, finish_restock, configure, retire };

struct Diagnosis {
    Remedy remedy = Remedy::none;
    /// Why it needs a rebuild.
    std::string_view reason;
};

struct Policy {
    /// The Java app sells the same sales.
    bool shared = false;
    /// How long a win may lack its row.
    std::chrono::milliseconds overdue = std::chrono::seconds{30};
    /// How long after its end a sale is retired.
    std::chrono::milliseconds retain = std::chrono::days{30};
};

/// Compares the two sides' figures. It is exact only if the sale's row was locked while both were read.
Diagnosis diagnose(const Sale& sale, const LiveSale& live, const Policy& policy);

}  // namespace seckill::domain
