#pragma once

#include "api/route.hpp"

namespace seckill::api {

/// The reply to a buyer's `GET` of an order or an entry, and the state that it shows, if any.
struct Sight {
    http::Response response;
    std::string_view state;
};

enum class Watched : std::uint8_t { order, entry };
using Look = Task<Sight> (*)(const Call&);

/// Looks once. With `?wait=N&state=S`, it looks again at each piece of news until the state is another, and a
/// last time after N seconds. So the reply is always one that a plain `GET` could have got at that moment.
Task<http::Response> answer_poll(const Call& call, Watched watched, Look look);

}  // namespace seckill::api
