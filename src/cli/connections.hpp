#pragma once

#include "journal/stores.hpp"
#include "settings/settings.hpp"

namespace seckill::cli {

/// How to reach the three servers. Throws std::invalid_argument for a bad URL, zone or certificate file.
StoreOptions store_options(const Settings& settings);

/// For commands that use the tables: it also refuses a schema that is too old, and stores that do not belong
/// together.
struct ReadyStores : Stores {
    explicit ReadyStores(const Settings& settings);
};

}  // namespace seckill::cli
