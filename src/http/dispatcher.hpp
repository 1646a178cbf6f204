#pragma once

#include <vector>

#include "http/routes/route.hpp"

namespace seckill::http {

/// Finds a request's route, checks who is asking, and runs it on the event loop or on a worker.
class Dispatcher {
public:
    Dispatcher(boost::asio::io_context& loop, const Context& context);

    void handle(const Request& request, const Responder& respond);

private:
    void authorize(const Route& route, Call call, const Responder& respond);
    void run(const Route& route, const Call& call, const Responder& respond);

    boost::asio::io_context& loop_;
    Context context_;
    std::vector<Route> public_routes_;
    std::vector<Route> admin_port_routes_;
};

}  // namespace seckill::http
