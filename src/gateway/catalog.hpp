#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "domain/sale.hpp"
#include "gateway/limits.hpp"
#include "operations/workers.hpp"

namespace seckill::gateway {

/// What MySQL says of a voucher or of a shop's list, asked at most once a second however large the crowd.
/// While MySQL is away, the last answer stays in use.
class Catalog {
public:
    using Key = std::variant<domain::SaleId, domain::ShopId>;
    struct Page {
        std::vector<domain::Voucher> vouchers;
        std::vector<domain::Sale> sales;
    };
    /// Null if MySQL has never answered.
    using Done = std::function<void(const std::shared_ptr<const Page>&)>;

    /// A change of `edits` voids what is cached, so that the shop sees its own edits at once.
    Catalog(boost::asio::io_context& loop, operations::Workers& workers,
            const std::atomic<std::int64_t>& edits)
        : loop_{loop}, workers_{workers}, edits_{edits} {}

    void find(Key key, Done done);

private:
    struct Entry {
        std::shared_ptr<const Page> page;
        Clock::time_point fresh_until;
        std::int64_t edits = 0;
        /// Not empty while it is being loaded.
        std::vector<Done> waiting;
    };

    void loaded(Key key, std::shared_ptr<const Page> page, std::int64_t edits);

    boost::asio::io_context& loop_;
    operations::Workers& workers_;
    const std::atomic<std::int64_t>& edits_;
    std::map<Key, Entry> entries_;
};

}  // namespace seckill::gateway
