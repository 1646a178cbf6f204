#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "model/claim.hpp"
#include "model/sale.hpp"
#include "store/redis/connection.hpp"

namespace seckill::reconcile {

/// Another rebuild took over, or Redis lost the mark.
class Overtaken : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A sale that answers `busy` while it is rebuilt. Each step throws `Overtaken` unless the random mark that
/// closed it is still there, so a rebuild that stalled cannot harm a later one.
class ClosedSale {
public:
    ClosedSale(Redis& redis, SaleId sale, bool beside_hmdp);

    [[nodiscard]] SaleId id() const { return sale_; }
    [[nodiscard]] const std::string& mark() const { return mark_; }

    /// Shows that the rebuild is alive, as every step does.
    void touch();
    void clear(bool keep_holders);
    void fill(std::span<const Holder> holders);
    void reopen(const Sale& sale, std::int64_t buyers_filled);

private:
    template <typename... Arguments>
    redis::Reply step(std::string_view name, const Arguments&... arguments);

    Redis* redis_;
    SaleId sale_;
    bool beside_hmdp_;
    std::string mark_;
};

}  // namespace seckill::reconcile
