#include "tools/drill/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "login/test_logins.hpp"
#include "model/line.hpp"
#include "settings/duration.hpp"
#include "settings/words.hpp"
#include "tools/drill/progress.hpp"

namespace seckill::cli::drill {
namespace {

std::int64_t count_in(std::string_view option, const std::optional<std::string>& word, std::int64_t most) {
    if (!word)
        throw UsageError{fmt::format("{} is required: seckill drill --buyers 100000 --stock 1000", option)};
    const auto count = parse_whole_number(*word);
    if (!count || *count < 1 || *count > most) {
        throw UsageError{fmt::format("{} must be a whole number from 1 to {}", option, with_commas(most))};
    }
    return *count;
}

double fraction_in(std::string_view option, std::string_view word) {
    const bool percent = word.ends_with('%');
    const double fraction =
        parse_number(word.substr(0, word.size() - (percent ? 1 : 0))).value_or(-1) / (percent ? 100 : 1);
    if (fraction < 0 || fraction > 1)
        throw UsageError{fmt::format("{} must be a fraction like 0.8 or 80%", option)};
    return fraction;
}

std::chrono::seconds seconds_in(std::string_view option, std::string_view word) {
    const auto duration = try_parse_duration(word).value_or(std::chrono::milliseconds{0});
    const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
    if (seconds != duration || seconds < std::chrono::seconds{1} || seconds > std::chrono::hours{1}) {
        throw UsageError{fmt::format("{} must be whole seconds with their unit, from 1s to 1h", option)};
    }
    return seconds;
}

}  // namespace

void Words::declare(Command command) {
    command.option("--buyers", buyers, "How many buyers ask");
    command.option("--stock", stock, "How many units they compete for");
    command.option("--max-quantity", max_quantity, "Buyers ask for 1 to this many units; by default 1");
    command.option("--scripts", scripts,
                   "This part of the buyers are scripts, like 5%: compare a race, a wait list and a draw");
    command.option("--url", url, "A gateway, or a proxy before some; by default http.listen");
    command.option("--connections", connections, "How many buyers ask at once; by default 256");
    command.option("--pay", pay, "The part of the winners that pays, like 0.8 or 80%; by default none");
    command.option("--pay-within", pay_within,
                   "Unpaid orders expire after this long, like 5s; the drill waits for it");
    command.option("--admin-url", admin_url, "Where payments go; by default admin.listen, or else --url");
    command.option("--patience", patience, "How long to wait while nothing moves; by default 1m");
    command.flag("--json", json, "Print the result as JSON");
    command.flag("--clean", clean, "Remove the sales, orders and logins that drills left");
}

Options Words::checked() const {
    constexpr std::int64_t most_connections = 20'000;
    Options options{.buyers = count_in("--buyers", buyers, login::TestLogins::max_count),
                    .stock = count_in("--stock", stock, INT32_MAX),
                    .max_quantity = count_in("--max-quantity", max_quantity, seckill::max_quantity),
                    .connections = count_in("--connections", connections, most_connections),
                    .paying = fraction_in("--pay", pay),
                    .patience = seconds_in("--patience", patience)};
    options.connections = std::min(options.connections, options.buyers);
    if (pay_within) options.pay_within = seconds_in("--pay-within", *pay_within);
    if (scripts) {
        if (options.paying > 0 || pay_within)
            throw UsageError{"--scripts takes neither --pay nor --pay-within"};
        if (options.buyers > max_line_length)
            throw UsageError{fmt::format("with --scripts, --buyers must fit in a line of {}",
                                         with_commas(max_line_length))};
        options.scripts =
            std::llround(fraction_in("--scripts", *scripts) * static_cast<double>(options.buyers));
        if (options.scripts == 0 || options.scripts == options.buyers)
            throw UsageError{"--scripts must leave at least one script and one person among the buyers"};
    }
    if (url) options.shop = parse_target(*url, "--url");
    if (admin_url) options.admin = parse_target(*admin_url, "--admin-url");
    return options;
}

}  // namespace seckill::cli::drill
