// The lock library, driven by one command a line; redisson/src/main/java/Peer.java is its twin.
//
//   lock_peer URL WATCHDOG_LEASE_MS
//
//   take KIND NAME WAIT_MS   the time just after the grant, or 0
//   give KIND NAME 0         the time just before the release
//   fence KIND NAME 0        the token of the lock that is held
//   count KIND NAME N        adds 1 to NAME:counter by GET and SET under the lock, N times
//   cycle KIND NAME MS       how many times it locked and unlocked in that time
//   hoard KIND NAME N        locks NAME0, NAME1, ... and keeps them
//   ping - PORT MS           as cycle, for two PINGs on a bare socket (not in the twin)
//   replay - PORT MS         likewise for the bytes of a mutex's two script calls; cycle one first
//
// KIND is mutex (which draws no token, as RLock does not), fenced, read, write, multi or permit. Times are
// nanoseconds of the monotonic clock, which all processes share.

#include <sys/socket.h>

#include <array>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>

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
        : client_{server, {.watchdog_lease = watchdog_lease}}, redis_{server} {}

    std::int64_t run(const std::string& command, const std::string& kind, const std::string& name,
                     std::int64_t number) {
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
        throw std::invalid_argument{kind};
    }

    static void give(const lock::Lock& held) {
        const lock::Status status = held.unlock();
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

    static std::int64_t cycle(const lock::Lock& mutex, milliseconds duration) {
        return repeat_for(duration, [&] {
            mutex.lock();
            give(mutex);
        });
    }

    lock::Client client_;
    redis::BlockingClient redis_;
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
