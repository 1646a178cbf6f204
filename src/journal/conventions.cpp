#include "journal/conventions.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/log.hpp"
#include "journal/installation.hpp"
#include "journal/proof.hpp"
#include "journal_sql.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill {
namespace {

struct Record {
    Conventions conventions;
    /// The zone is only that of a machine, and no sale depends on it.
    bool zone_may_give_way = false;
};

Record read_record(MySql& mysql) {
    std::optional<Record> record;
    mysql.query(statement(sql::select_conventions), [&](Row row) {
        auto& [conventions, zone_may_give_way] = record.emplace();
        row.read(conventions.time_zone, conventions.currency, conventions.currency_digits, zone_may_give_way);
    });
    if (!record) throw WentBack{"MySQL is being restored"};
    return *record;
}

/// Returns whether the record lacked anything that this process could give it.
bool complete_record(MySql& mysql, const Record& record) {
    const auto& options = mysql.options();
    const bool zone_is_set = !options.zone_setting.empty();
    const bool gives_zone = record.conventions.time_zone.empty() || (record.zone_may_give_way && zone_is_set);
    if (gives_zone) {
        const auto name = zone_is_set ? options.zone_setting : Zone::name_on_this_machine();
        std::ignore = Zone{name};  // It throws for a name that no other process could read.
        mysql.execute(statement(sql::record_time_zone, name, zone_is_set));
    }
    const bool gives_currency = record.conventions.currency.empty() && !options.currency_setting.empty();
    if (gives_currency) {
        const Currency currency{options.currency_setting};
        if (mysql.execute(statement(sql::record_currency, currency.code(), currency.digits())) == 1)
            log::info("currency_stated", {{"unit", currency.minor_unit()}});
    }
    return gives_zone || gives_currency;
}

void refuse_other_time_zone(const MySqlOptions& options, const Record& record) {
    const auto& setting = options.zone_setting;
    const auto& recorded = record.conventions.time_zone;
    if (setting.empty() || recorded.empty() || record.zone_may_give_way ||
        Zone{setting}.keeps_time_with(Zone{recorded}))
        return;
    throw ForeignStores{
        fmt::format("shop.time_zone is {0}, but the database {1} keeps its times in {2}. Leave the setting "
                    "out; or, to change the zone of the whole installation, run `seckill time-zone {0}`",
                    setting, options.url.path, recorded)};
}

void refuse_other_currency(const MySqlOptions& options, const Record& record) {
    const auto& setting = options.currency_setting;
    const auto& recorded = record.conventions.currency;
    if (setting.empty() || recorded.empty() || setting == recorded) return;
    throw ForeignStores{
        fmt::format("shop.currency is {0}, but the database {1} keeps its amounts in {2}. Leave the setting "
                    "out; or, if {2} was a mistake and there is no order yet, run `seckill currency {0}`",
                    setting, options.url.path, recorded)};
}

/// What the journal keeps of the installation's row.
Rows row_with(std::string_view columns) {
    return {"seckill_installation", Sql{"TRUE"}, columns};
}

constexpr std::string_view zone_columns = "id, open_until, time_zone, time_zone_was_set";
constexpr std::string_view currency_columns =
    "id, open_until, currency, currency_digits, currency_is_journalled";

/// Drills and the demo do not count. Redis is asked first, because that is the way in which a win moves.
bool has_real_winners(Redis& redis, Reader& mysql) {
    const auto ids = mysql.column<SaleId>(statement(sql::select_real_sales));
    const std::set<SaleId> real_sales{ids.begin(), ids.end()};
    const auto has_holders = [&](KeyTag tag) {
        return real_sales.contains(tag.sale) &&
               redis.run("EXISTS", redis.keys().of(tag, Key::order_ids)).integer() == 1;
    };
    return std::ranges::any_of(listed_sales(redis), has_holders) ||
           mysql.value(statement(sql::has_real_orders)) == 1;
}

}  // namespace

Conventions follow_conventions(MySql& mysql, OtherSetting other_setting) {
    const auto& options = mysql.options();
    const auto read = [&] {
        auto record = read_record(mysql);
        if (other_setting == OtherSetting::is_refused) {
            refuse_other_time_zone(options, record);
            refuse_other_currency(options, record);
        }
        return record;
    };
    auto record = read();
    if (complete_record(mysql, record)) record = read();

    const auto& [time_zone, currency, currency_digits] = record.conventions;
    if (time_zone.empty()) throw WentBack{"MySQL is being restored"};
    options.zone.change_to(Zone{time_zone});
    // A dump from before the currency was stated lacks it only until the journal has been replayed.
    if (!currency.empty()) options.currency.change_to(Currency{currency, currency_digits});
    return record.conventions;
}

void journal_currency(Stores& stores) {
    if (stores.mysql.connection().value(statement(sql::currency_awaits_journal)) != 1) return;
    stores.transact([&](Transaction& transaction) {
        return transaction.write(row_with(currency_columns), statement(sql::mark_currency_journalled)) == 1;
    });
}

void change_time_zone(Stores& stores, const std::string& name) {
    std::ignore = Zone{name};  // It throws for an unknown name.
    stores.transact([&](Transaction& transaction) {
        transaction.write(row_with(zone_columns), statement(sql::change_time_zone, name));
        return true;
    });
}

void change_currency(Stores& stores, const Currency& currency) {
    stores.transact([&](Transaction& transaction) {
        const auto stated = transaction.value<std::string>(statement(sql::lock_currency));
        if (stated == currency.code()) return false;
        if (stated && has_real_winners(stores.redis, transaction)) {
            throw std::invalid_argument{fmt::format(
                "the currency stays {}, because there are orders in it. Selling in {} takes another "
                "installation",
                *stated, currency.code())};
        }
        transaction.write(row_with(currency_columns),
                          statement(sql::change_currency, currency.code(), currency.digits()));
        return true;
    });
}

}  // namespace seckill
