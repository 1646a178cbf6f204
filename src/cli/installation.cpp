#include "journal/installation.hpp"

#include <memory>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "journal/conventions.hpp"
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
    fmt::print("{}\n", follow_conventions(mysql, OtherSetting::gives_way).time_zone);
    return 0;
}

int show_or_change_currency(const Settings& settings, const std::optional<std::string>& wanted) {
    const auto currency = wanted ? std::optional{Currency{trim(*wanted)}} : std::nullopt;
    const auto& setting = settings.shop.currency;
    if (currency && !setting.empty() && setting != currency->code())
        throw UsageError{
            fmt::format("shop.currency is {}, with which no process would start afterwards; change it or "
                        "leave it out first",
                        setting)};
    auto options = store_options(settings);
    if (currency) options.mysql.currency_setting.clear();  // It may already name the new currency.
    Stores stores{options};
    require_current_schema(stores.mysql.connection());
    check_installation(stores);
    if (currency) {
        change_currency(stores, *currency);
        check_installation(stores);
    }
    journal_currency(stores);
    fmt::print("{}\n", options.mysql.currency.code());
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

void add_currency(Command root) {
    auto command = root.add("currency", "Show the currency of the whole installation, or state it");
    const auto code = std::make_shared<std::optional<std::string>>();
    command.option("CODE", *code,
                   "Like EUR. No amount changes, and once there are orders it can be stated only once");
    command.runs([command, code] { return show_or_change_currency(command.settings(), *code); });
}

}  // namespace seckill::cli
