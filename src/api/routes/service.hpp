#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>

#include "api/route.hpp"
#include "carry/parked.hpp"
#include "doctor/doctor.hpp"

/// The routes that look after the service as a whole.
namespace seckill::api {

std::span<const Route> service_routes();

std::string_view level_of(const doctor::Finding& finding);
boost::json::array findings_json(const std::vector<doctor::Finding>& findings);

/// With at most `most_bytes` of its body.
boost::json::object parked_json(const carry::Parked& message, std::size_t most_bytes);

}  // namespace seckill::api
