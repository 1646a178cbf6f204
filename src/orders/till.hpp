#pragma once

#include <thread>

#include "journal/stores.hpp"

namespace seckill::orders {

/// Keeps recording that a gateway could take a payment: in MySQL (see outages.hpp), and in the journal's
/// head.
class Till {
public:
    explicit Till(Stores& stores) : stores_{stores} {}

    /// Call it every `open_record_period`. It throws if a payment would fail too.
    void look();
    /// The gateway has stopped in good order.
    void close();

private:
    void keep_journal_open();

    Stores& stores_;
    bool after_break_ = true;
    bool has_seen_mysql_ = false;
};

/// Runs a till beside a gateway.
std::jthread start_till(const StoreOptions& options);

}  // namespace seckill::orders
