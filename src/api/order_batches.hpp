#pragma once

#include "api/route.hpp"
#include "base/batcher.hpp"
#include "orders/change.hpp"
#include "orders/polls.hpp"

namespace seckill::api {

/// Where one event loop's polls and changes of orders gather into batches.
struct OrderBatches {
    OrderBatches(boost::asio::io_context& loop, Lanes& lanes);

    /// A result is empty if too many wait, they wait too long, or the worker fails.
    using Polls = Batcher<orders::Filter, std::optional<Answer<Order>>>;
    using Lists = Batcher<orders::Filter, std::optional<std::vector<Order>>>;
    using Changes = Batcher<orders::ChangeRequest, std::optional<orders::GroupAnswer>>;

    Polls by_id;
    Polls by_sale;
    Lists lists;
    /// These two are apart, so that a payment never waits for the lock of a sale.
    Changes keeping_units;
    Changes freeing_units;
};

/// The reply to a poll that has no answer now.
http::Response shed_poll(const Call& call);

/// Makes the change together with others, or else on a worker of its own.
Task<http::Response> change_order(const Call& call, orders::ChangeRequest request);

}  // namespace seckill::api
