#pragma once

#include "api/route.hpp"

namespace seckill::api {

/// The body is a sheet of sales.
Reply import_sheet(const Call& call, Stores& stores);

}  // namespace seckill::api
