#pragma once

#include <cstdint>
#include <string>

#include "records/connection.hpp"

namespace seckill::records {

/// The server's settings that bear on the promises.
struct ServerFacts {
    std::string version;
    domain::Instant clock;
    int flush_log_at_commit = 0;
    bool binary_log = false;
    std::int64_t sync_binary_log = 0;
    bool read_only = false;
    int tables_without_transactions = 0;
};

ServerFacts server_facts(Connection& mysql);

}  // namespace seckill::records
