#pragma once

#include <span>

#include <boost/json/object.hpp>

#include "api/route.hpp"
#include "webhooks/cursors.hpp"

namespace seckill::api {

std::span<const Route> webhook_routes();

/// It leaves out the URL, which may hold a secret.
boost::json::object webhook_json(const webhooks::WebhookStatus& status, const Zone& zone);

}  // namespace seckill::api
