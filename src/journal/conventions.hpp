#pragma once

#include <cstdint>
#include <string>

#include "journal/stores.hpp"

// An installation has one time zone and one currency, its conventions. MySQL records them, and every
// transaction compares that record with what its process knows.
namespace seckill {

/// What happens if `shop.time_zone` or `shop.currency` contradicts the record.
enum class OtherSetting : std::uint8_t {
    is_refused,  ///< With `ForeignStores`, and before anything is recorded.
    gives_way,   ///< The record has been changed since the process started.
};

/// Changes the zone and the currency of `mysql.options()` to the recorded ones, and returns the record. What
/// it lacks is recorded first, from the settings.
Conventions follow_conventions(MySql& mysql, OtherSetting other_setting);

/// Gives the journal a currency that was recorded from a setting. That happens before any transaction can
/// run.
void journal_currency(Stores& stores);

void change_time_zone(Stores& stores, const std::string& name);

/// No amount changes. Throws std::invalid_argument if another currency was stated, and buyers have won at its
/// prices.
void change_currency(Stores& stores, const Currency& currency);

}  // namespace seckill
