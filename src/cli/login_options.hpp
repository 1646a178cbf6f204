#pragma once

#include "login/verifier.hpp"
#include "settings/settings.hpp"

namespace seckill::cli {

/// What the settings say about buyers' tokens.
login::LoginOptions login_options(const Settings& settings);

}  // namespace seckill::cli
