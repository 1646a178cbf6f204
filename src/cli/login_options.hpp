#pragma once

#include "cli/settings.hpp"
#include "purchase/verifier.hpp"

namespace seckill::cli {

/// What the settings say about buyers' tokens.
purchase::LoginOptions login_options(const Settings& settings);

}  // namespace seckill::cli
