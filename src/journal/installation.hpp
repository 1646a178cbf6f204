#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "journal/stores.hpp"

// An installation is one database and the one Redis that belongs to it. Both hold its random identity, and
// each of its messages in RabbitMQ names it. A dump carries the identity along, so the database also records
// where it and its Redis were last seen: a database that turns up elsewhere, beside an empty Redis, is a
// copy, and gets an identity of its own.
namespace seckill {

/// The settings name stores, a time zone or a currency that are not of one installation. Its text names both
/// sides.
class ForeignStores : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// Compares the two stores and the conventions, and fills in `stores.installation`. A Redis that is empty is
/// given the database's identity. While Redis is away, the database's own record decides, and nothing counts
/// as paired.
void check_installation(Stores& stores);

/// That check, unless the process has passed it already.
void require_own_stores(Stores& stores);

/// That check, at the start of a process that can do something while a store is away. It throws only
/// `ForeignStores`, and leaves the rest to the first transaction.
void refuse_foreign_stores(Stores& stores);

/// The keeper calls this now and then, so that the database is still known after a failover. It also journals
/// a currency that was stated while Redis was away.
void record_whereabouts(Stores& stores);

struct Pairing {
    /// The database becomes an installation of its own, even if it seems to be the original.
    bool copy = false;
    /// The other installation whose sales and journal are to be deleted from Redis; 0 for none.
    std::int64_t replace = 0;
};

/// Takes a person's word that the two stores belong together.
void pair_stores(Stores& stores, const Pairing& pairing);

/// `8123456789 (hmdp at db1:3306)`, as errors and messages name an installation.
std::string name_of_installation(const Stores& stores);
/// That of the installation whose Redis this is. Nothing if Redis is away or empty.
std::optional<std::string> installation_in_redis(Redis& redis);
/// Whether the sender of a message is another installation. A message that names none is taken as ours.
bool is_foreign(const Stores& stores, std::string_view sender);
/// Nothing if `name` is not such a name.
std::optional<std::int64_t> identity_in(std::string_view name);

}  // namespace seckill
