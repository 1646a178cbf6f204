#pragma once

#include <vector>

#include <boost/asio/io_context.hpp>

#include "domain/ids.hpp"
#include "operations/workers.hpp"

namespace seckill::gateway {

/// Has a worker look for told wins that Redis may have lost, until both stores have answered for each.
class LossCheck {
public:
    LossCheck(boost::asio::io_context& loop, operations::Workers& workers) : loop_{loop}, workers_{workers} {}

    void add(const std::vector<domain::Win>& wins);
    /// Tries again with those that are left. Call it now and then.
    void resume();

private:
    boost::asio::io_context& loop_;
    operations::Workers& workers_;
    std::vector<domain::Win> unchecked_;
    bool checking_ = false;
};

}  // namespace seckill::gateway
