#pragma once

#include "api/route.hpp"
#include "journal/batcher.hpp"
#include "orders/change.hpp"
#include "orders/polls.hpp"

namespace seckill::api {

/// Where one event loop's polls and changes of orders gather into batches.
struct OrderBatches {
    OrderBatches(boost::asio::io_context& loop, Lanes& lanes);

    using Polls = Batcher<orders::Filter, Answer<Order>>;
    using Changes = Batcher<orders::ChangeRequest, orders::GroupAnswer>;

    Polls by_id;
    Polls by_sale;
    Batcher<orders::Filter, std::vector<Order>> lists;
    /// Apart, so that a payment never waits for the lock of a sale.
    Changes keeping_units;
    Changes freeing_units;
};

/// The reply to a poll that has no answer now.
http::Response shed_poll(const Call& call);

/// Makes the change together with others, or else on a worker of its own.
Task<http::Response> change_order(const Call& call, orders::ChangeRequest request);

}  // namespace seckill::api
