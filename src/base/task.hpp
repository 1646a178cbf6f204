#pragma once

#include <array>
#include <concepts>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include <boost/intrusive/list.hpp>

// Coroutines for one thread. Unlike Asio's they go on the moment that their result is there, without a turn
// through the event loop, which every purchase would pay for at each step.
namespace seckill {

/// A promise type that derives from this reuses its thread's coroutine frames. A purchase needs several, a
/// batch of purchases ends at once, and malloc keeps only a few freed blocks of each size at hand.
class ReusedFrame {
public:
    static void* operator new(std::size_t size) {
        auto* const spare = spare_frames(size);
        if (spare == nullptr || spare->frames.empty()) return ::operator new(rounded_up(size));
        auto* const frame = spare->frames.back();
        spare->frames.pop_back();
        return frame;
    }

    static void operator delete(void* frame, std::size_t size) {
        auto* const spare = spare_frames(size);
        if (spare == nullptr || spare->frames.size() == most_of_a_size) {
            ::operator delete(frame);
        } else {
            spare->frames.push_back(frame);
        }
    }

private:
    static constexpr std::size_t step = 64;
#ifdef __SANITIZE_ADDRESS__
    static constexpr std::size_t most_of_a_size = 0;  // Reuse would hide a frame that is used after its end.
#else
    static constexpr std::size_t most_of_a_size = 1024;
#endif

    struct Spare {
        ~Spare() {
            for (auto* frame : frames) ::operator delete(frame);
        }
        std::vector<void*> frames;
    };

    static std::size_t rounded_up(std::size_t size) { return (size / step + 1) * step; }
    static Spare* spare_frames(std::size_t size) {
        thread_local std::array<Spare, 32> by_size;
        return size / step < by_size.size() ? &by_size[size / step] : nullptr;
    }
};

/// A coroutine that starts when it is awaited.
template <typename T>
class [[nodiscard]] Task {
public:
    struct promise_type : ReusedFrame {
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
class [[nodiscard]] Awaited {
public:
    Awaited() = default;
    /// `start` sees to it that the value is delivered, now or later. A function that returns this needs no
    /// frame of its own, which would be one more cache miss each time that its caller goes on.
    explicit Awaited(const std::invocable<Awaited&> auto& start) { start(*this); }
    Awaited(const Awaited&) = delete;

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
public:
    /// A coroutine that starts at once, and must not throw. Its first parameter is the `Tasks` that owns it.
    struct Started {
        struct promise_type
            : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>,
              ReusedFrame {
            explicit promise_type(Tasks& owner, const auto&...) { owner.running_.push_back(*this); }

            Started get_return_object() { return {}; }
            std::suspend_never initial_suspend() { return {}; }
            std::suspend_never final_suspend() noexcept { return {}; }
            void return_void() {}
            void unhandled_exception() { std::terminate(); }
        };
    };

    ~Tasks() {
        while (!running_.empty())
            std::coroutine_handle<Started::promise_type>::from_promise(running_.front()).destroy();
    }

private:
    boost::intrusive::list<Started::promise_type, boost::intrusive::constant_time_size<false>> running_;
};

}  // namespace seckill
