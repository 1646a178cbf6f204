#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/drill/mixed_sale.hpp"
#include "tools/drill/promises.hpp"
#include "tools/drill/tally.hpp"

namespace seckill::cli::drill {

struct Report {
    SaleId sale{};
    std::string url;
    std::int64_t buyers = 0;
    std::int64_t stock = 0;
    std::int64_t connections = 0;
    Tally tally;
    /// From the first request. None: some orders never came.
    std::optional<Seconds> until_stored;
    Counts orders;
    std::vector<Promise> promises;

    [[nodiscard]] bool all_kept() const;
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string json() const;
};

/// Of a drill with scripts.
struct MixedReport {
    std::string url;
    std::int64_t buyers = 0;
    std::int64_t scripts = 0;
    std::int64_t stock = 0;
    std::vector<MixedOutcome> sales;

    [[nodiscard]] bool all_kept() const;
    [[nodiscard]] std::string table() const;
    [[nodiscard]] std::string json() const;
};

}  // namespace seckill::cli::drill
