#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include <seckill/redis/replication.hpp>

#include "router.hpp"

namespace seckill::redis {

/// Waits until replicas have what a connection has seen.
///
/// WAIT covers only its connection's writes, so a barrier is a write and then a WAIT. Replies come in
/// order, so a barrier still in flight stands behind every command that has been answered: whoever
/// asks for the same meanwhile shares it.
class Barriers : public std::enable_shared_from_this<Barriers> {
public:
    Barriers(std::shared_ptr<Context> context, std::shared_ptr<Router> router)
        : context_{std::move(context)}, router_{std::move(router)} {}

    void confirm(Origin origin, Replication replication, std::function<void(bool)> done);

private:
    struct Barrier {
        Origin origin;
        Replication replication;
        std::vector<std::function<void(bool)>> waiters;
        int redirections = 0;
    };
    using Handle = std::list<Barrier>::iterator;

    void send(Handle barrier, Connection& connection);
    void answered(Handle barrier, const Replies& replies);
    std::string key_for(const Connection& connection, int skip) const;

    std::shared_ptr<Context> context_;
    std::shared_ptr<Router> router_;
    std::list<Barrier> in_flight_;
};

}  // namespace seckill::redis
