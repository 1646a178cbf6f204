#include <seckill/lock/status.hpp>

#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>

namespace seckill::lock {

BOOST_DESCRIBE_ENUM(Status, ok, timed_out, cancelled, not_held, lost, unavailable, not_replicated, wrong_type,
                    refused, would_deadlock, closed, invalid_name, invalid_lease, invalid_argument)

std::string_view to_string(Status status) noexcept {
    return boost::describe::enum_to_string(status, "unknown");
}

}  // namespace seckill::lock
