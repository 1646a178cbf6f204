#pragma once

#include "http/routes/route.hpp"

namespace seckill::http {

/// Runs a blocking route on a worker, and answers on the loop. Buyers and the shop have workers of their own,
/// so that a crowd cannot lock the operators out.
void run_on_worker(boost::asio::io_context& loop, const Route& route, const Call& call,
                   const Responder& respond);

}  // namespace seckill::http
