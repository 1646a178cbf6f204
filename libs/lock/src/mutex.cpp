#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "single.hpp"

namespace seckill::lock {
namespace {

std::string prefixed(std::string_view prefix, std::string_view name) {
    detail::check_name(name);
    return std::string{prefix}.append(name);
}

}  // namespace

Mutex::Mutex(Client& client, std::string_view name, const MutexOptions& options)
    : Lock{detail::leased(client, name, {.kind = detail::Kind::mutex, .fenced = options.fenced},
                          options.lease)} {}

SimpleLock::SimpleLock(Client& client, std::string_view name, std::chrono::milliseconds lease,
                       std::string_view prefix)
    : Lock{detail::leased(client, prefixed(prefix, name), {.kind = detail::Kind::simple}, lease)} {}

SharedMutex::SharedMutex(Client& client, std::string_view name,
                         std::optional<std::chrono::milliseconds> lease)
    : Lock{detail::leased(client, name, {.kind = detail::Kind::writer}, lease)},
      reader_{detail::Access::lock(detail::leased(client, name, {.kind = detail::Kind::reader}, lease))} {}

}  // namespace seckill::lock
