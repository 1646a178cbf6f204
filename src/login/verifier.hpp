#pragma once

#include <cstddef>
#include <thread>
#include <vector>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include "base/threads.hpp"
#include "login/key_source.hpp"
#include "login/token_cache.hpp"

namespace seckill::login {

/// What the event loops of one process share to check JWTs.
class Verifier {
public:
    explicit Verifier(std::size_t threads) : thread_count_{threads} {}
    Verifier(const Verifier&) = delete;
    ~Verifier() { jobs_.stop(); }

    /// As `KeySource::configure`. A shop without a provider gets no threads.
    void configure(const LoginOptions& options) {
        keys.configure(options);
        while (options.rules.has_provider && threads_.size() < thread_count_)
            threads_.push_back(start_thread("signatures", [this](const std::stop_token&) { jobs_.run(); }));
    }

    /// Where signatures by public keys are checked. One takes longer than all the rest of a purchase.
    [[nodiscard]] boost::asio::io_context::executor_type executor() { return jobs_.get_executor(); }

    KeySource keys;
    TokenCache cache;

private:
    std::size_t thread_count_;
    boost::asio::io_context jobs_;
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running_{executor()};
    std::vector<std::jthread> threads_;
};

}  // namespace seckill::login
