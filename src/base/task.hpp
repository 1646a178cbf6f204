#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include <boost/intrusive/list.hpp>

// Coroutines for one thread. Unlike Asio's they go on the moment that their result is there, without a turn
// through the event loop, which every purchase would pay for at each step.
namespace seckill {

/// A coroutine that starts when it is awaited.
template <typename T>
class [[nodiscard]] Task {
public:
    struct promise_type {
        struct ResumeCaller : std::suspend_always {
            auto await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
                return ended.promise().caller;
            }
        };

        Task get_return_object() { return Task{std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        ResumeCaller final_suspend() noexcept { return {}; }
        void return_value(T value) { result.emplace(std::move(value)); }
        void unhandled_exception() { failure = std::current_exception(); }

        std::coroutine_handle<> caller;
        std::optional<T> result;
        std::exception_ptr failure;
    };

    Task(Task&& other) noexcept : frame_{std::exchange(other.frame_, {})} {}
    ~Task() {
        if (frame_) frame_.destroy();
    }

    bool await_ready() { return false; }
    auto await_suspend(std::coroutine_handle<> caller) {
        frame_.promise().caller = caller;
        return frame_;
    }
    T await_resume() {
        if (frame_.promise().failure) std::rethrow_exception(frame_.promise().failure);
        return std::move(*frame_.promise().result);
    }

private:
    explicit Task(std::coroutine_handle<promise_type> frame) : frame_{frame} {}

    std::coroutine_handle<promise_type> frame_;
};

/// A value that one coroutine awaits and other code delivers, such as the code that reads a batch's reply.
template <typename T>
class Awaited {
public:
    /// Runs the waiting coroutine on, which may destroy this object.
    void deliver(T value) {
        value_.emplace(std::move(value));
        if (waiter_) waiter_.resume();
    }

    bool await_ready() { return value_.has_value(); }
    void await_suspend(std::coroutine_handle<> waiter) { waiter_ = waiter; }
    T await_resume() { return std::move(*value_); }

private:
    std::optional<T> value_;
    std::coroutine_handle<> waiter_;
};

/// Owns running tasks, and destroys those that have not ended when it is destroyed itself.
class Tasks {
    struct Started {
        struct promise_type
            : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
            explicit promise_type(Tasks& owner, const auto&...) { owner.running_.push_back(*this); }

            Started get_return_object() { return {}; }
            std::suspend_never initial_suspend() { return {}; }
            std::suspend_never final_suspend() noexcept { return {}; }
            void return_void() {}
            void unhandled_exception() { std::terminate(); }
        };
    };

public:
    ~Tasks() {
        while (!running_.empty())
            std::coroutine_handle<Started::promise_type>::from_promise(running_.front()).destroy();
    }

    /// Runs `task`, which must not throw, and gives its result to `done`.
    template <typename T, typename Done>
    Started start(Task<T> task, Done done) {
        done(co_await task);
    }

private:
    boost::intrusive::list<Started::promise_type, boost::intrusive::constant_time_size<false>> running_;
};

}  // namespace seckill
