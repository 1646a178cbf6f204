#include "broker/options.hpp"

namespace seckill::broker {

domain::ServerUrl parse_url(std::string_view url) {
    auto parsed = domain::parse_server_url(
        url, {.setting = "rabbitmq.url", .scheme = "amqp", .port = 5672, .tls_port = 5671});
    if (parsed.path.empty()) parsed.path = "/";
    if (parsed.user.empty()) parsed.user = parsed.password = "guest";
    return parsed;
}

}  // namespace seckill::broker
