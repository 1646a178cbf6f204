#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "base/batcher.hpp"
#include "journal/workers.hpp"
#include "model/sale.hpp"

namespace seckill::purchase {

/// What MySQL says of a voucher, a campaign or a shop, asked at most once a second however large the crowd.
/// While MySQL is away, the last answer stays in use.
class Catalog {
public:
    /// Its oldest sales that are listed: one more than a sale shows beside itself.
    struct Campaign {
        static constexpr std::size_t most_others = 100;
        std::string name;
        auto operator<=>(const Campaign&) const = default;
    };
    using Key = std::variant<SaleId, ShopId, Campaign>;
    struct Page {
        std::vector<Voucher> vouchers;
        std::vector<Sale> sales;
        /// The page of a sale that MySQL has as hidden is empty, like that of a sale that does not exist.
        /// This is then the full page, for a reader who learns from Redis that the sale is no longer hidden.
        std::shared_ptr<const Page> withheld;

        [[nodiscard]] const Page& in_full() const { return withheld ? *withheld : *this; }
    };
    /// Null if MySQL has never answered.
    using Found = std::shared_ptr<const Page>;

    /// A change of `edits` voids what is cached, so that the shop sees its own edits at once.
    Catalog(boost::asio::io_context& loop, Workers& workers, const std::atomic<std::int64_t>& edits);

    Task<Found> find(Key key);

private:
    struct Entry {
        Entry(Catalog& catalog, const Key& key);

        Found page;
        Clock::time_point fresh_until;
        /// The number of edits when the reading of `page` began.
        std::int64_t edits = 0;
        /// Those who wait for the page. Each brings the number of edits that the page must reflect.
        Batcher<std::int64_t, Found> readers;
    };

    void make_room();
    Task<std::vector<Found>> refresh(Key key, std::span<const std::int64_t> edits_wanted);
    Task<std::vector<Found>> read(std::span<const Key> keys);

    boost::asio::io_context& loop_;
    Workers& workers_;
    const std::atomic<std::int64_t>& edits_;
    /// Pages are read together, so that a crowd that asks for many different ones needs few workers.
    Batcher<Key, Found> readings_;
    std::map<Key, Entry> entries_;
};

}  // namespace seckill::purchase
