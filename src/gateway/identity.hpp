#pragma once

#include <string>

#include <tl/expected.hpp>

#include "domain/ids.hpp"
#include "domain/verdict.hpp"

namespace seckill::gateway {

/// Who sent a request, or else `unauthorized` or `busy`.
using Identity = tl::expected<domain::BuyerId, domain::Outcome>;

struct Profile {
    domain::BuyerId id{};
    std::string nick_name;
    std::string icon;
};

}  // namespace seckill::gateway
