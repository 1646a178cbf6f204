#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "domain/sale.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

/// Another rebuild took over, or Redis lost the mark.
class Overtaken : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A sale that answers `busy` while it is rebuilt. Each step throws `Overtaken` unless the random mark that
/// closed it is still there, so a rebuild that stalled cannot harm a later one.
class ClosedSale {
public:
    ClosedSale(Connection& redis, domain::SaleId sale, bool shared);

    [[nodiscard]] domain::SaleId id() const { return sale_; }

    /// Shows that the rebuild is alive, as every step does.
    void touch();
    /// Drops holders whose orders MySQL has ruled on.
    void forget(std::span<const domain::Holder> holders);
    void clear();
    /// The buyers of `ended` become holders whose unit is released already.
    void fill(std::span<const domain::Holder> live, std::span<const domain::Holder> ended);
    void reopen(const domain::Sale& sale, std::int64_t buyers_filled);

private:
    template <typename... Arguments>
    redis::Reply step(std::string_view name, const Arguments&... arguments);

    Connection* redis_;
    domain::SaleId sale_;
    bool shared_;
    std::string mark_;
};

}  // namespace seckill::stock
