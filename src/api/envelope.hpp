#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "api/site.hpp"
#include "http/message.hpp"
#include "model/denial.hpp"
#include "model/verdict.hpp"

/// Replies in hmdp's envelope. Buyers get HTTP 200 for every refusal, because hmdp's pages show no other.
namespace seckill::api {

http::Response success(const boost::json::value& data);
/// Puts a field beside `data`.
void add_to_envelope(http::Response& response, std::string_view field, const boost::json::value& value);
http::Response success_page(boost::json::array items, const std::optional<std::string>& next);
http::Response failure(int status, std::string_view code, std::string_view message,
                       const boost::json::object& details = {});

http::Response reply_to_invalid(const Invalid& invalid);
http::Response reply_to_buyer(const Verdict& verdict, Language language);
http::Response reply_to_buyer(const Denied& denied, Language language);
http::Response reply_to_shop(const Denied& denied);
/// For `busy` and `unconfirmed`.
http::Response try_again_for_shop(Outcome outcome, std::string_view cause);
/// Adds sentences to the envelope's `warnings`.
void add_warnings(http::Response& response, const std::vector<std::string>& warnings);

}  // namespace seckill::api
