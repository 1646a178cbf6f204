#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"

namespace seckill::cli {

/// The roles that some process of this installation is playing, whatever its release: one line for each, with
/// what gave it away. A role that a server cannot be asked about gets a line too, with the cause.
///
/// No process registers anywhere, so this looks for what each role does even when it is idle. It gives the
/// traces of a process that has just ended a few seconds to fade. It does not look for the roles in
/// `stopped`, which has commas between them, and throws `UsageError` if one of those is no role.
std::vector<std::string> running_roles(const Settings& settings, std::string_view stopped);

}  // namespace seckill::cli
