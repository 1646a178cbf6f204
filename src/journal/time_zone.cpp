#include "journal/time_zone.hpp"

#include <optional>

#include <fmt/core.h>

#include "journal/installation.hpp"
#include "journal/proof.hpp"
#include "journal_sql.hpp"

namespace seckill {

std::string follow_time_zone(MySql& mysql) {
    const auto& setting = mysql.options().zone_setting;
    std::optional<std::string> recorded;
    bool may_give_way = false;
    const auto read = [&] {
        mysql.query(statement(sql::select_time_zone), [&](Row row) { row.read(recorded, may_give_way); });
    };
    read();
    if (!recorded || (may_give_way && !setting.empty())) {
        const auto name = setting.empty() ? Zone::name_on_this_machine() : setting;
        std::ignore = Zone{name};  // It throws for a name that no other process could read.
        mysql.execute(statement(sql::record_time_zone, name, !setting.empty()));
        read();
    }
    if (!recorded) throw WentBack{"MySQL is being restored"};
    mysql.options().zone.change_to(Zone{*recorded});
    return *recorded;
}

void refuse_other_time_zone(const MySqlOptions& options, const std::string& recorded) {
    const auto& setting = options.zone_setting;
    if (setting.empty() || Zone{setting}.keeps_time_with(Zone{recorded})) return;
    throw ForeignStores{
        fmt::format("shop.time_zone is {0}, but the database {1} keeps its times in {2}. Leave the setting "
                    "out; or, to change the zone of the whole installation, run `seckill time-zone {0}`",
                    setting, options.url.path, recorded)};
}

void change_time_zone(Stores& stores, const std::string& name) {
    std::ignore = Zone{name};  // It throws for an unknown name.
    stores.transact([&](Transaction& transaction) {
        transaction.write(
            {"seckill_installation", Sql{"TRUE"}, "id, time_zone, time_zone_was_set, open_until"},
            statement(sql::change_time_zone, name));
        return true;
    });
}

}  // namespace seckill
