#include "tools/drill/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace seckill::cli::drill {

std::string with_commas(std::int64_t number) {
    return fmt::format("{}{}", number < 0 ? "-" : "",
                       fmt::group_digits(static_cast<std::uint64_t>(std::abs(number))));
}

bool wait_for_count(std::int64_t goal, std::chrono::milliseconds patience,
                    const std::function<std::int64_t()>& count) {
    using std::chrono::steady_clock;
    auto last_change = steady_clock::now();
    for (std::int64_t last = 0;;) {
        const auto asked = steady_clock::now();
        const std::int64_t current = count();
        if (current >= goal) return true;
        if (std::exchange(last, current) != current) last_change = asked;
        if (asked - last_change > patience) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{20} + 2 * (steady_clock::now() - asked));
    }
}

Progress::Progress(std::string label, std::int64_t total)
    : label_{std::move(label)}, total_{total}, shown_{isatty(STDERR_FILENO) == 1} {
    update(0);
}

Progress::~Progress() {
    if (!shown_) return;
    draw();
    std::fputc('\n', stderr);
}

std::int64_t Progress::update(std::int64_t done) {
    done_ = std::clamp<std::int64_t>(done, 0, total_);
    if (shown_ && std::chrono::steady_clock::now() - drawn_ >= std::chrono::milliseconds{80}) draw();
    return done;
}

void Progress::draw() {
    constexpr std::int64_t width = 28;
    drawn_ = std::chrono::steady_clock::now();
    const auto filled = static_cast<std::size_t>(total_ == 0 ? width : width * done_ / total_);
    const std::string total = with_commas(total_);
    const std::string count = fmt::format("{:>{}} of {}", with_commas(done_), total.size(), total);
    const std::string line =
        fmt::format("\r{:<10} [{:<{}}] {:>24} {:6.1f} s", label_, std::string(filled, '#'), width, count,
                    std::chrono::duration<double>{drawn_ - started_}.count());
    std::fputs(line.c_str(), stderr);
}

}  // namespace seckill::cli::drill
