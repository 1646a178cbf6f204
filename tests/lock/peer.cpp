// The lock library, driven by one command a line; redisson/src/main/java/Peer.java is its twin.
//
//   lock_peer URL WATCHDOG_LEASE_MS
//
//   take KIND NAME WAIT_MS   the time just after the grant, or 0
//   give KIND NAME 0         the time just before the release
//   fence KIND NAME 0        the token of the lock that is held
//   count KIND NAME N        adds 1 to NAME:counter by GET and SET under the lock, N times
//   cycle KIND NAME MS       how many times it locked and unlocked in that time
//   threads - - N            later cycles run on N threads
//   enlist KIND NAME N       starts a thread that locks, appends N to the list NAME:order, and unlocks
//   set leased NAME 0        creates a permanent pool of 3 permits
//   set latch NAME N         1 if the latch was set to N, or 0
//   hoard KIND NAME N        locks NAME0, NAME1, ... and keeps them
//   ping - PORT MS           as cycle, for two PINGs on a bare socket (not in the twin)
//   replay - PORT MS         likewise for the bytes of a mutex's two script calls; cycle one first
//
// KIND is mutex (which draws no token, as RLock does not), fenced, read, write, multi, permit, fair, leased
// or latch. To take a latch is to wait for it, and to give is to count down. Times are nanoseconds of the
// monotonic clock, which all processes share.

#include <sys/socket.h>

#include <array>
#include <chrono>
#include <future>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <seckill/lock/latch.hpp>
#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>
#include <seckill/redis/blocking.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "support/port.hpp"

namespace {

namespace lock = seckill::lock;
namespace redis = seckill::redis;
using std::chrono::milliseconds;

constexpr int pool_size = 3;

std::int64_t now() {
    return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

template <typename Action>
std::int64_t repeat_for(milliseconds duration, Action action) {
    std::int64_t times = 0;
    for (const auto end = now() + std::chrono::nanoseconds{duration}.count(); now() < end; ++times) action();
    return times;
}

std::array<std::string, 2> calls_of(const lock::Lock& mutex) {
    const auto& core = dynamic_cast<const lock::detail::KeyLock&>(*lock::detail::Access::core(mutex));
    const lock::detail::Claim claim{.id = "00000000-0000-0000-0000-000000000000:1"};
    return {std::string{core.take_request(claim, {}).bytes(0)},
            std::string{core.release_request(claim).bytes(0)}};
}

std::int64_t bare_cycles(const std::string& port, const std::array<std::string, 2>& commands,
                         milliseconds duration) {
    const auto socket = seckill::support::connect_to(static_cast<std::uint16_t>(std::stoi(port)));
    return repeat_for(duration, [&] {
        for (const auto& command : commands) {
            std::array<char, 256> reply{};
            if (send(socket.get(), command.data(), command.size(), 0) != std::ssize(command) ||
                recv(socket.get(), reply.data(), reply.size() - 1, 0) <= 0) {
                throw std::runtime_error{"no reply from Redis"};
            }
            if (reply[0] != '+' && reply[0] != ':') throw std::runtime_error{reply.data()};
        }
    });
}

class Peer {
public:
    Peer(const redis::Options& server, milliseconds watchdog_lease)
        : client_{server, {.watchdog_lease = watchdog_lease}}, server_{server}, redis_{server} {}

    std::int64_t run(const std::string& command, const std::string& kind, const std::string& name,
                     std::int64_t number) {
        if (kind == "latch") return use_latch(command, lock::Latch{client_, name}, number);
        if (command == "threads") return threads_ = number;
        if (command == "enlist") return enlist(find(kind, name), name + ":order", number);
        if (command == "set") {
            lock::LeasedSemaphore{client_, name, pool_size}.make_permanent();
            return 1;
        }
        if (command == "take") return find(kind, name).try_lock_for(milliseconds{number}) ? now() : 0;
        if (command == "give") {
            const std::int64_t before = now();
            give(find(kind, name));
            return before;
        }
        if (command == "fence") return find(kind, name).fence();
        if (command == "count") return count(find(kind, name), name + ":counter", number);
        if (command == "cycle") return cycle(find(kind, name), milliseconds{number});
        if (command == "ping") return bare_cycles(name, {"PING\r\n", "PING\r\n"}, milliseconds{number});
        if (command == "replay")
            return bare_cycles(name, calls_of(find("mutex", "alone")), milliseconds{number});
        if (command != "hoard") throw std::invalid_argument{command};
        for (std::int64_t i = 0; i < number; ++i) find(kind, name + std::to_string(i)).lock();
        return number;
    }

private:
    lock::Lock find(const std::string& kind, const std::string& name) {
        if (kind == "mutex" || kind == "fenced")
            return lock::Mutex{client_, name, {.fenced = kind == "fenced"}};
        if (kind == "read") return lock::SharedMutex{client_, name}.reader();
        if (kind == "write") return lock::SharedMutex{client_, name}.writer();
        if (kind == "multi") return lock::MultiLock{{find("mutex", name), find("mutex", name + ":2")}};
        if (kind == "permit") return lock::Semaphore{client_, name}.permits(1);
        if (kind == "fair") return lock::FairMutex{client_, name};
        if (kind == "leased") return lock::LeasedSemaphore{client_, name, pool_size};
        throw std::invalid_argument{kind};
    }

    static void give(const lock::Lock& held) { check(held.unlock()); }

    static void check(lock::Status status) {
        if (status != lock::Status::ok) throw std::runtime_error{std::string{to_string(status)}};
    }

    std::int64_t count(const lock::Lock& guard, const std::string& counter, std::int64_t times) {
        for (std::int64_t i = 0; i < times; ++i) {
            if (!guard.try_lock_for(std::chrono::minutes{1})) return i;
            const std::int64_t value = redis_.execute(redis::Request{}.add("GET", counter)).front().integer();
            redis_.execute(redis::Request{}.add("SET", counter, value + 1)).front().check();
            give(guard);
        }
        return times;
    }

    std::int64_t cycle(const lock::Lock& mutex, milliseconds duration) const {
        const auto work = [&] {
            return repeat_for(duration, [&] {
                mutex.lock();
                give(mutex);
            });
        };
        std::vector<std::future<std::int64_t>> others(threads_ - 1);
        for (auto& other : others) other = std::async(std::launch::async, work);
        std::int64_t cycles = work();
        for (auto& other : others) cycles += other.get();
        return cycles;
    }

    std::int64_t enlist(const lock::Lock& guard, const std::string& list, std::int64_t number) {
        enlisted_.emplace_back([this, guard, list, number](const std::stop_token& cancel) {
            const lock::Hold hold = guard.acquire({.cancel = cancel});
            if (hold) redis::BlockingClient{server_}.execute(redis::Request{}.add("RPUSH", list, number));
        });
        return number;
    }

    static std::int64_t use_latch(const std::string& command, const lock::Latch& latch, std::int64_t number) {
        if (command == "set") return latch.try_set_count(static_cast<std::int32_t>(number)) ? 1 : 0;
        if (command == "take")
            return latch.wait({.wait = milliseconds{number}}) == lock::Status::ok ? now() : 0;
        if (command != "give") throw std::invalid_argument{command};
        const std::int64_t before = now();
        check(latch.count_down());
        return before;
    }

    lock::Client client_;
    redis::Options server_;
    redis::BlockingClient redis_;
    std::int64_t threads_ = 1;
    std::vector<std::jthread> enlisted_;
};

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) return 2;
    Peer peer{redis::parse_url(arguments[1]), milliseconds{std::stoll(arguments[2])}};
    std::cout << "ready\n";  // Reading from std::cin flushes.
    std::string command;
    std::string kind;
    std::string name;
    for (std::int64_t number = 0; std::cin >> command >> kind >> name >> number;) {
        try {
            std::cout << peer.run(command, kind, name, number) << '\n';
        } catch (const std::exception& failure) {
            std::cout << "error " << failure.what() << '\n';
        }
    }
}
