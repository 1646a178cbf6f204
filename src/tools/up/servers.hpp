#pragma once

#include <string>

#include "tools/up/supervisor.hpp"
#include "tools/up/workspace.hpp"

namespace seckill::cli::up {

/// The full paths of the servers' programs.
struct Installed {
    std::string redis;
    std::string mariadb;
    std::string mariadb_install;
    std::string rabbitmq;
    std::string epmd;
};

/// Throws an error that names each missing program and its package.
Installed find_programs();

/// Returns once Redis, RabbitMQ and MariaDB answer.
void start_servers(const Installed& installed, const Workspace& workspace, Supervisor& supervisor);

}  // namespace seckill::cli::up
