#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string_view>
#include <thread>

namespace seckill {

/// Returns false after a request to stop.
bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds duration);

/// Runs `step`, and logs what it throws as `event`. Returns whether it ran through.
bool try_and_log(std::string_view event, const std::function<void()>& step);

/// A thread that tools show under this name.
std::jthread start_thread(const char* name, std::function<void(std::stop_token)> work);

}  // namespace seckill
