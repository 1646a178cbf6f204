#pragma once

#include <set>
#include <string>

#include "base/batcher.hpp"
#include "journal/workers.hpp"

namespace seckill::login {

/// The histories of Redis whose sessions one event loop believes; see ended_logins.hpp.
class TrustedHistories {
public:
    TrustedHistories(boost::asio::io_context& loop, Workers& workers);

    [[nodiscard]] bool contains(const std::string& history) const { return trusted_.contains(history); }
    /// The last that was added. A single master has no other.
    [[nodiscard]] std::string_view latest() const { return latest_; }
    /// Adds a history if it can, which for a new one takes MySQL. Returns whether it is trusted now.
    Awaited<bool> check(const std::string& history);
    void close() { closed_ = true; }

private:
    Task<std::vector<bool>> check_on_worker(std::span<const std::string> histories);

    boost::asio::io_context& loop_;
    Workers& workers_;
    std::set<std::string> trusted_;
    std::string_view latest_;
    bool closed_ = false;
    Batcher<std::string, bool> checks_;
};

}  // namespace seckill::login
