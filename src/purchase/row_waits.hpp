#pragma once

#include <unordered_map>
#include <vector>

#include "base/reloadable.hpp"
#include "journal/workers.hpp"
#include "purchase/backing.hpp"

namespace seckill::purchase {

/// Where one event loop's winners wait for their rows. One query asks for all of them, again and again.
class RowWaits {
public:
    RowWaits(boost::asio::io_context& loop, Workers& workers, Tunable<std::size_t> most_waiting)
        : loop_{loop}, workers_{workers}, most_waiting_{std::move(most_waiting)} {}

    /// False if MySQL does not have it in time, or too many wait.
    Awaited<bool> stored(const Backing& backing);
    void close() { closed_ = true; }

private:
    struct Waiter {
        Backing backing;
        Clock::time_point since;
        Awaited<bool>* is_stored;
    };

    static Tasks::Started watch(Tasks& owner, RowWaits& self);
    [[nodiscard]] bool is_known_to_be_stored(const Backing& backing) const;
    void remember(const Backing& stored);

    boost::asio::io_context& loop_;
    Workers& workers_;
    Tunable<std::size_t> most_waiting_;
    std::vector<Waiter> waiters_;
    /// For each line, a generation and a change that MySQL has. So a crowd that looks at its places costs
    /// MySQL nothing.
    std::unordered_map<SaleId, std::pair<std::int64_t, std::int64_t>> lines_;
    bool is_watching_ = false;
    bool closed_ = false;
    Tasks tasks_;
};

}  // namespace seckill::purchase
