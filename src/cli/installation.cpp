#include "journal/installation.hpp"

#include <memory>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "journal/time_zone.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::cli {
namespace {

struct PairWords {
    bool copy = false;
    std::int64_t replace = 0;
};

int pair_named_stores(const Settings& settings, const PairWords& words) {
    Stores stores{store_options(settings)};
    require_current_schema(stores.mysql.connection());
    pair_stores(stores, {.copy = words.copy, .replace = words.replace});
    fmt::print("This database and this Redis are installation {}.\n", name_of_installation(stores));
    return 0;
}

int show_or_change_time_zone(const Settings& settings, const std::optional<std::string>& wanted) {
    if (wanted && trim(*wanted).empty()) throw UsageError{"ZONE must be like Asia/Shanghai"};
    const auto& setting = settings.shop.time_zone;
    if (wanted && !setting.empty() && !Zone{setting}.keeps_time_with(Zone{std::string{trim(*wanted)}}))
        throw UsageError{
            fmt::format("shop.time_zone is {}, with which no process would start afterwards; change it or "
                        "leave it out first",
                        setting)};
    MySql mysql{store_options(settings).mysql};
    require_current_schema(mysql);
    if (wanted) {
        auto options = store_options(settings);
        options.mysql.zone_setting.clear();  // It may already name the new zone.
        Stores stores{options};
        check_installation(stores);
        change_time_zone(stores, std::string{trim(*wanted)});
    }
    fmt::print("{}\n", follow_time_zone(mysql));
    return 0;
}

}  // namespace

void add_pair(Command root) {
    auto command =
        root.add("pair", "Declare that the database and the Redis of the settings belong together");
    const auto words = std::make_shared<PairWords>();
    command.flag("--copy", words->copy, "The database is a copy, and becomes an installation of its own");
    command.option("--replace", words->replace,
                   "Delete from Redis the sales and the journal of the installation with this number");
    command.runs([command, words] { return pair_named_stores(command.settings(), *words); });
}

void add_time_zone(Command root) {
    auto command = root.add("time-zone", "Show or change the time zone of the whole installation");
    const auto zone = std::make_shared<std::optional<std::string>>();
    command.option("ZONE", *zone, "The new one, like Asia/Shanghai");
    command.runs([command, zone] { return show_or_change_time_zone(command.settings(), *zone); });
}

}  // namespace seckill::cli
