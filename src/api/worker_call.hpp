#pragma once

#include "api/route.hpp"

namespace seckill::api {

/// The pauses between the tries of a request whose order is still queued: growing, and for 2 s in all.
class Retries {
public:
    explicit Retries(boost::asio::io_context& loop) : loop_{loop} {}

    /// False, at once, when the time is up.
    Task<bool> pause();

private:
    boost::asio::io_context& loop_;
    Clock::time_point until_ = Clock::now() + std::chrono::seconds{2};
    std::chrono::milliseconds next_{10};
};

/// The shop has its lanes. Everybody else shares a few workers, so that a crowd cannot lock the operators
/// out.
Workers& workers_for(const Call& call, Lane lane_of_shop);

/// Runs `work` on a worker thread, and again after `order_queued` for as long as `retries` lasts.
Task<http::Response> run_on_worker(const Call& call, Workers& workers, std::function<Reply(Stores&)> work,
                                   Retries retries);

/// These answer in the form that the shop or a buyer expects. `outcome` is `busy` or `unconfirmed`.
http::Response try_again(const Call& call, Outcome outcome, std::string_view cause);
http::Response refuse(const Call& call, const Denied& denied);

}  // namespace seckill::api
