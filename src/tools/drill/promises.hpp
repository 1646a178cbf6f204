#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "audit/differences.hpp"
#include "journal/stores.hpp"
#include "orders/census.hpp"
#include "tools/drill/options.hpp"
#include "tools/drill/tally.hpp"

namespace seckill::cli::drill {

struct Promise {
    std::string_view name;
    bool kept = false;
    std::string evidence;
};

/// Holds what the crowd was told against the orders in MySQL.
class Examiner {
public:
    Examiner(const Tally& tally, std::int64_t stock) : tally_{&tally}, stock_{stock} {}

    void examine(const orders::Brief& order);

    /// The five promises, once every order of the sale has been examined.
    [[nodiscard]] std::vector<Promise> conclude(const audit::Audit& audit) const;

private:
    const Tally* tally_;
    std::int64_t stock_;

    std::unordered_set<BuyerId> holders_;
    std::int64_t live_orders_ = 0;
    std::int64_t live_units_ = 0;
    std::int64_t honoured_ = 0;
    std::int64_t forgotten_payments_ = 0;
    std::int64_t untold_ = 0;
};

/// Waits until nothing is on its way, and examines the sale. Without `all_stored`, wins are not waited for.
std::vector<Promise> check_promises(Stores& stores, SaleId sale, const Tally& tally, const Options& options,
                                    bool all_stored);

}  // namespace seckill::cli::drill
