#include "login/trusted_histories.hpp"

#include "base/threads.hpp"
#include "login/ended_logins.hpp"

namespace seckill::login {

TrustedHistories::TrustedHistories(boost::asio::io_context& loop, Workers& workers)
    : loop_{loop},
      workers_{workers},
      checks_{loop, {}, /*busy=*/false, std::bind_front(&TrustedHistories::check_on_worker, this)} {}

Awaited<bool> TrustedHistories::check(const std::string& history) {
    if (!history.empty() && !contains(history)) return checks_.submit(history);
    return Awaited<bool>{[&](Awaited<bool>& is_trusted) { is_trusted.deliver(!history.empty()); }};
}

Task<std::vector<bool>> TrustedHistories::check_on_worker(std::span<const std::string> histories) {
    std::vector<bool> results;
    for (const auto& history : histories) {
        const auto end_again = [&history](Stores& stores) {
            return try_and_log("logins_not_checked", [&] { end_sessions_again(stores, history); });
        };
        if (!contains(history) && !closed_ && (co_await workers_.run(loop_, end_again)).value_or(false))
            latest_ = *trusted_.insert(history).first;
        results.push_back(contains(history));
    }
    co_return std::move(results);
}

}  // namespace seckill::login
