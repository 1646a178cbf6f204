#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <seckill/redis/client.hpp>

#include "gateway/catalog.hpp"
#include "gateway/offer.hpp"
#include "stock/keys.hpp"

namespace seckill::gateway {

/// The catalog's vouchers with their live stock. Those who ask for one page while it is being read share the
/// next reading, so each sees a stock that is newer than their request, and a crowd costs Redis no more than
/// one buyer.
class ShopWindow {
public:
    /// Nothing if MySQL has never answered.
    using Done = std::function<void(const std::optional<Offers>&)>;

    ShopWindow(Catalog& catalog, redis::Client& redis, stock::Keys keys)
        : catalog_{catalog}, redis_{redis}, keys_{keys} {}

    void read(Catalog::Key key, Done done);

private:
    void read_for_waiting(const std::shared_ptr<const Catalog::Page>& page);

    Catalog& catalog_;
    redis::Client& redis_;
    stock::Keys keys_;
    /// A page has an entry while it is being read.
    std::map<std::shared_ptr<const Catalog::Page>, std::vector<Done>> waiting_;
};

}  // namespace seckill::gateway
