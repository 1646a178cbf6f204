#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "domain/denial.hpp"
#include "domain/verdict.hpp"
#include "http/server/message.hpp"
#include "http/site.hpp"

/// Replies in hmdp's envelope. Buyers get HTTP 200 for every refusal, because hmdp's pages show no other.
namespace seckill::http {

Response success(boost::json::value data);
Response success_page(boost::json::array items, const std::optional<std::string>& next);
Response failure(int status, std::string_view code, std::string_view message,
                 const boost::json::object& details = {});

Response reply_to_invalid(const domain::Invalid& invalid);
Response reply_to_buyer(const domain::Verdict& verdict, Language language);
Response reply_to_buyer(const domain::Denied& denied, Language language);
Response reply_to_shop(const domain::Denied& denied);
Response busy_for_shop(std::string_view cause);

}  // namespace seckill::http
