#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace seckill::cli::drill {

/// 1234567 as "1,234,567".
std::string with_commas(std::int64_t number);

/// Waits until `count` reaches `goal`, or has stood still for `patience`. Returns whether it did.
bool wait_for_count(std::int64_t goal, std::chrono::milliseconds patience,
                    const std::function<std::int64_t()>& count);

/// One step of a drill: a bar on standard error if that is a terminal, and otherwise nothing.
class Progress {
public:
    Progress(std::string label, std::int64_t total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    /// Leaves the bar as it last stood.
    ~Progress();

    /// Returns `done`.
    std::int64_t update(std::int64_t done);

private:
    void draw();

    std::string label_;
    std::int64_t total_;
    std::int64_t done_ = 0;
    bool shown_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point drawn_;
};

}  // namespace seckill::cli::drill
