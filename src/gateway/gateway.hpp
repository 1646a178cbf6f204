#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "gateway/identity.hpp"
#include "gateway/limits.hpp"
#include "gateway/offer.hpp"
#include "gateway/options.hpp"
#include "operations/workers.hpp"

namespace boost::asio {
class io_context;
}

namespace seckill::gateway {

/// What the event loops of one process have in common.
struct Shared {
    Shared(const Limits::Rates& rates, int threads, const operations::StoreOptions& stores)
        : limits{rates}, workers{"buyers", threads, stores} {}

    Limits limits;
    operations::Workers workers;
    /// Counts this process's edits of vouchers.
    std::atomic<std::int64_t> edits{0};
};

/// The buyers' side of one event loop; use it from that loop's thread only. Each call answers its `done`
/// once, perhaps before it returns, and with `busy` (or nothing) when too many are waiting.
class Gateway {
public:
    Gateway(boost::asio::io_context& loop, const Options& options, Shared& shared);
    Gateway(const Gateway&) = delete;
    Gateway& operator=(const Gateway&) = delete;
    /// The loop must have run dry after `close`.
    ~Gateway();

    /// Address limit, session, buyer limit, process limit, admit: in that order, so strangers use up no
    /// permits.
    void buy(domain::SaleId sale, std::string_view token, std::uint64_t address,
             std::function<void(domain::Verdict)> done);

    void identify(std::string_view token, std::function<void(Identity)> done);
    void read_profile(std::string_view token,
                      std::function<void(tl::expected<Profile, domain::Outcome>)> done);

    /// One voucher or a shop's list, with live stock.
    void read_offers(std::variant<domain::SaleId, domain::ShopId> which,
                     std::function<void(const std::optional<Offers>&)> done);

    [[nodiscard]] bool ready() const;
    /// For stopping: a purchase whose permit is more than 2 s away hears `busy`.
    void hurry();
    void close();

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace seckill::gateway
