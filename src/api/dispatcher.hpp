#pragma once

#include <vector>

#include "api/route.hpp"

namespace seckill::api {

/// Finds a request's route, checks who is asking, and runs it on the event loop or on a worker.
class Dispatcher {
public:
    explicit Dispatcher(Context context);

    void handle(const http::Request& request, const http::Responder& respond);
    /// Asked with only the headers read.
    [[nodiscard]] bool may_send_large_body(const http::Request& request) const;
    [[nodiscard]] http::Response refuse_unreadable(const http::Request& request, int status,
                                                   std::string_view code, std::string_view reason) const;

    struct Listed {
        Route route;
        /// Pages of the allowed origins may call it.
        bool cross_origin = false;
        bool uses_stores = false;
        /// Empty unless the route is a question, which waits for its turn.
        std::optional<Turns::Cost> cost;
    };

private:
    /// False if no pattern fits `path`.
    bool dispatch(std::string_view path, const http::Request& request, const http::Responder& respond);

    Context context_;
    std::vector<Listed> public_routes_;
    std::vector<Listed> admin_port_routes_;
    Tasks calls_;
};

}  // namespace seckill::api
