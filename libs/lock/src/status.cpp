#include <seckill/lock/status.hpp>

namespace seckill::lock {

std::string_view to_string(Status status) noexcept {
    switch (status) {
        case Status::ok:
            return "ok";
        case Status::timed_out:
            return "timed_out";
        case Status::cancelled:
            return "cancelled";
        case Status::not_held:
            return "not_held";
        case Status::lost:
            return "lost";
        case Status::unavailable:
            return "unavailable";
        case Status::not_replicated:
            return "not_replicated";
        case Status::wrong_type:
            return "wrong_type";
        case Status::refused:
            return "refused";
        case Status::would_deadlock:
            return "would_deadlock";
        case Status::closed:
            return "closed";
        case Status::invalid_name:
            return "invalid_name";
        case Status::invalid_lease:
            return "invalid_lease";
        case Status::invalid_argument:
            return "invalid_argument";
    }
    return "unknown";
}

}  // namespace seckill::lock
