#pragma once

#include <variant>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/task.hpp"
#include "base/time.hpp"

namespace seckill {

/// Lets a `Task` sleep while its event loop goes on.
inline Task<std::monostate> pause_for(boost::asio::io_context& loop, Clock::duration duration) {
    Awaited<std::monostate> over;
    boost::asio::steady_timer timer{loop, duration};
    // The wait is cancelled only when the task is destroyed, and `over` with it.
    timer.async_wait([&over](boost::system::error_code cancelled) {
        if (!cancelled) over.deliver({});
    });
    co_return co_await over;
}

}  // namespace seckill
