#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>

namespace seckill::redis {

/// A request, the replies that it has so far, and what is to happen when it has them all.
class Call {
public:
    explicit Call(Request commands)
        : request{std::move(commands)}, replies(request.size()), missing{request.size()} {}
    virtual ~Call() = default;

    virtual void complete() = 0;

    const Request request;
    Replies replies;
    std::size_t missing;
};

/// `done` takes the replies. It need not be copyable, and shares the call's one allocation.
template <typename Done>
std::shared_ptr<Call> make_call(Request request, Done done) {
    class CallWith final : public Call {
    public:
        CallWith(Request commands, Done handler) : Call{std::move(commands)}, done_{std::move(handler)} {}
        void complete() override { std::move(done_)(std::move(replies)); }

    private:
        Done done_;
    };
    return std::make_shared<CallWith>(std::move(request), std::move(done));
}

/// One command of a call, on its way.
struct Job {
    std::shared_ptr<Call> call;
    std::uint32_t index = 0;

    std::uint8_t redirections = 0;  ///< Since the last pause.
    std::uint8_t pauses = 0;
    std::uint8_t script_misses = 0;
    bool asking = false;
    bool with_source = false;
    /// It means something only on the connection that it was given to, so it is never sent again.
    bool pinned = false;
    /// How long the server may block on it.
    std::chrono::milliseconds blocks_for{0};
};

}  // namespace seckill::redis
