#include <seckill/lock/semaphore.hpp>

#include "access.hpp"
#include "single.hpp"

namespace seckill::lock {
namespace detail {
namespace {

std::shared_ptr<const Single> permits_of(const std::shared_ptr<Server>& server, std::string_view name,
                                         std::int32_t count, std::int32_t least = 1) {
    if (count < least) {
        throw Error{Status::invalid_argument, "a count of permits must be at least " + std::to_string(least) +
                                                  ", not " + std::to_string(count)};
    }
    return std::make_shared<Single>(server, name, Format::Options{.kind = Kind::permits, .permits = count});
}

[[noreturn]] void raise(const Hold& failure) {
    throw Error{failure.status(), failure.reason()};
}

/// For requests that do no harm when they run twice.
Answer ask_or_throw(const Single& semaphore, const redis::Request& request) {
    const auto send = [&] {
        return run_blocking(semaphore.server().exchange(Mode::blocking, request, Durability::replicated));
    };
    Answer answer = send();
    if (answer.reply.failed() && status_of(answer.reply.error()) == Status::unavailable) answer = send();
    if (answer.reply.failed()) raise(semaphore.failure(answer.reply.error()));
    return answer;
}

}  // namespace
}  // namespace detail

Semaphore::Semaphore(Client& client, std::string_view name)
    : server_{detail::Access::server(client)}, name_{detail::permits_of(server_, name, 1)->format().name()} {}

bool Semaphore::try_set_permits(std::int32_t count) const {
    const auto semaphore = detail::permits_of(server_, name_, count, 0);
    const detail::Answer answer = detail::ask_or_throw(*semaphore, semaphore->format().set_permits());
    if (!answer.replicated) {
        throw Error{Status::not_replicated, "lock '" + name_ + "': too few replicas confirmed the new count"};
    }
    return std::holds_alternative<std::int64_t>(answer.reply.value());
}

std::int64_t Semaphore::available() const {
    const auto semaphore = detail::permits_of(server_, name_, 1);
    const redis::Reply reply = detail::ask_or_throw(*semaphore, redis::Request{}.add("GET", name_)).reply;
    try {
        return reply.is_nil() ? 0 : reply.integer();
    } catch (const redis::Exception&) {
        detail::raise(semaphore->failure({redis::Fault::server, "WRONGTYPE it is not a count of permits"}));
    }
}

Lock Semaphore::permits(std::int32_t count) const {
    return detail::Access::lock(detail::permits_of(server_, name_, count));
}

void Semaphore::acquire(std::int32_t count) const {
    static_cast<void>(acquire_within(forever, count));
}

bool Semaphore::acquire_within(std::chrono::milliseconds wait, std::int32_t count) const {
    Hold hold = permits(count).acquire({.wait = wait});
    if (!detail::granted_or_throw(hold)) return false;
    detail::Access::detach(hold);
    return true;
}

Status Semaphore::release(std::int32_t count) const noexcept {
    if (count < 1) return Status::invalid_argument;
    return adopt(count).release();
}

Hold Semaphore::adopt(std::int32_t count) const {
    return detail::permits_of(server_, name_, count)->adopt();
}

}  // namespace seckill::lock
