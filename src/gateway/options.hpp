#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "stock/admission.hpp"
#include "stock/connection.hpp"
#include "stock/id_pool.hpp"

namespace seckill::gateway {

struct Options {
    stock::Options redis;
    stock::AdmitLimits admit;
    stock::IdCounter id_counter;
    std::chrono::milliseconds session_ttl = std::chrono::minutes{30};
    /// Empty: no JWT is accepted.
    std::string jwt_secret;
    /// Requests that one event loop may have waiting.
    std::size_t max_waiting = 20'000;
};

}  // namespace seckill::gateway
