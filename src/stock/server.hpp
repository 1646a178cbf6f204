#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/time.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

struct MasterFacts {
    std::string address;
    /// Redis's clock minus this machine's.
    std::chrono::milliseconds clock_offset{};
    /// The fields of INFO, and `appendfsync`; whatever this user may read.
    std::map<std::string, std::string, std::less<>> info;
};

std::vector<MasterFacts> master_facts(Connection& redis);

}  // namespace seckill::stock
