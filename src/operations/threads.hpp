#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string_view>
#include <thread>

namespace seckill::operations {

/// Sleeps, but not past a request to stop. Returns false after such a request.
bool rest(const std::stop_token& stop, std::chrono::milliseconds duration);

/// Runs `step`, and logs what it throws as `event`. Returns whether it ran through.
bool attempt(std::string_view event, const std::function<void()>& step);

/// A thread that tools show under this name.
std::jthread start_thread(const char* name, std::function<void(std::stop_token)> work);

}  // namespace seckill::operations
