#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "fuzz.hpp"

void seckill::fuzz::check(std::string_view input) {
    try {
        auto settings = parse_settings(input);
        require(settings.admin.token.size() >= 16, "a short token is refused");
        require(changed_keys(settings, parse_settings(input)).empty(), "a reload of it changes nothing");
        for (const auto& origin : settings.http.allowed_origins)
            require(origin.find_first_of("\r\n ") == std::string::npos, "an origin fits in a header");
        // These would open whatever file the input names.
        settings.shop.time_zone = "UTC";
        settings.redis.ca_file = settings.rabbitmq.ca_file = settings.mysql.ca_file = "";
        if (settings.redis.url.find('?') == std::string::npos) cli::store_options(settings);
    } catch (const UsageError& error) {
        require(*error.what() != '\0', "a refusal has a reason");
    } catch (const std::invalid_argument& error) {
        require(*error.what() != '\0', "a refusal has a reason");
    }
}
