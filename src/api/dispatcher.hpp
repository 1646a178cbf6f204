#pragma once

#include <vector>

#include "api/route.hpp"

namespace seckill::api {

/// Finds a request's route, checks who is asking, and runs it on the event loop or on a worker.
class Dispatcher {
public:
    explicit Dispatcher(Context context);

    void handle(const http::Request& request, const http::Responder& respond);

private:
    Task<http::Response> answer(const Route& route, Call call);

    Context context_;
    std::vector<Route> public_routes_;
    std::vector<Route> admin_port_routes_;
    Tasks calls_;
};

}  // namespace seckill::api
