#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "operations/stores.hpp"

namespace seckill::operations {

struct Finding {
    enum class Level : std::uint8_t { ok, unknown, problem };

    Level level = Level::ok;
    std::string subject;
    std::string_view check;
    std::string detail;
    /// For a problem: the promise at risk, and what to change.
    std::string_view promise;
    std::string advice;
};

/// Each checks one server and its settings against the promises. None throws.
std::vector<Finding> check_redis(Stores& stores);
std::vector<Finding> check_mysql(Stores& stores);
std::vector<Finding> check_rabbitmq(Stores& stores);

}  // namespace seckill::operations
