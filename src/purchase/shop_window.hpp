#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <seckill/redis/client.hpp>

#include "base/shared_readings.hpp"
#include "purchase/catalog.hpp"
#include "store/redis/keys.hpp"

namespace seckill::purchase {

/// A voucher as buyers see it.
struct Offer {
    Voucher voucher;
    /// Missing for an ordinary voucher.
    std::optional<Standing> standing;
    /// False while Redis cannot sell it. The stock is then MySQL's, which lacks the latest wins.
    bool loaded = true;
};

using Offers = std::vector<Offer>;

/// The catalog's vouchers with their live stock, which is always newer than the request.
class ShopWindow {
public:
    /// Null if MySQL has never answered.
    using Reading = std::shared_ptr<const Offers>;

    ShopWindow(boost::asio::io_context& loop, Catalog& catalog, redis::Client& redis, Keys keys)
        : catalog_{catalog},
          redis_{redis},
          keys_{keys},
          stocks_{loop, std::bind_front(&ShopWindow::read_stock, this)} {}

    Task<Reading> read(Catalog::Key key);

private:
    using Stocks = SharedReadings<Catalog::Found, Offers>;

    Task<Stocks::Reading> read_stock(Catalog::Found page);

    Catalog& catalog_;
    redis::Client& redis_;
    Keys keys_;
    Stocks stocks_;
};

}  // namespace seckill::purchase
