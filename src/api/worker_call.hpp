#pragma once

#include "api/route.hpp"

namespace seckill::api {

/// Runs a blocking route on one of the buyers' or of the shop's workers.
Task<http::Response> run_on_worker(const Route& route, const Call& call);

}  // namespace seckill::api
