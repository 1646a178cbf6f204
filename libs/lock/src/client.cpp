#include <seckill/lock/client.hpp>

#include "server.hpp"

namespace seckill::lock {
namespace {

ClientOptions checked(const ClientOptions& options) {
    detail::checked_lease(options.watchdog_lease);
    if (options.replication.replicas < 0) {
        throw Error{Status::invalid_argument, "the number of replicas must not be negative"};
    }
    if (options.replication.timeout.count() <= 0) {
        throw Error{Status::invalid_argument, "the time to wait for replicas must be positive"};
    }
    return options;
}

}  // namespace

Client::Client(redis::Options redis, ClientOptions options)
    : server_{std::make_shared<detail::Server>(std::move(redis), checked(options))} {}

Client::~Client() {
    server_->close();
}

}  // namespace seckill::lock
