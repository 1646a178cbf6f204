#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <seckill/redis/client.hpp>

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

/// The catalog's vouchers with their live stock. Those who ask for one page while it is being read share the
/// next reading, so each sees a stock that is newer than their request, and a crowd costs Redis no more than
/// one buyer.
class ShopWindow {
public:
    /// Null if MySQL has never answered.
    using Reading = std::shared_ptr<const Offers>;

    ShopWindow(boost::asio::io_context& loop, Catalog& catalog, redis::Client& redis, Keys keys)
        : loop_{loop}, catalog_{catalog}, redis_{redis}, keys_{keys} {}

    Task<Reading> read(Catalog::Key key);

private:
    using Readers = Batcher<std::monostate, Reading>;

    Readers& readers_of(const Catalog::Found& page);
    Task<std::vector<Reading>> read_stock(Catalog::Found page, std::span<const std::monostate> readers);

    boost::asio::io_context& loop_;
    Catalog& catalog_;
    redis::Client& redis_;
    Keys keys_;
    /// Each page has batches of its own, so that a slow master of a cluster delays no other master's pages.
    std::map<Catalog::Found, Readers> readers_;
    std::size_t prune_at_ = 0;
};

}  // namespace seckill::purchase
