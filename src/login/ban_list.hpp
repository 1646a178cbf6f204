#pragma once

#include <memory>
#include <optional>
#include <thread>

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/reloadable.hpp"
#include "journal/stores.hpp"
#include "login/ban_copy.hpp"

namespace seckill::login {

/// The bans in one process's memory, so that a purchase costs no look-up in a store.
struct BanList {
    /// False until it has been read once. Nothing may be sold before that.
    bool is_known = false;
    /// Redis's copy is whole, so a script can ask that one.
    bool is_in_redis = false;
    boost::unordered_flat_set<BuyerId> buyers;
};

/// Keeps a list up to date from Redis's copy, or from MySQL while that copy cannot be had. If neither
/// answers, the list stays as it is.
class BanFollower {
public:
    BanFollower(Stores& stores, Published<BanList> list) : stores_{stores}, list_{std::move(list)} {}

    void step();

private:
    bool follow_redis();
    void follow_mysql();
    void publish(BanList list);

    Stores& stores_;
    Published<BanList> list_;
    BanCursor cursor_;
    std::optional<std::int64_t> edition_;
};

/// Takes the first step before it returns, so that the first buyer need not hear `busy`, and then five a
/// second.
std::jthread start_following_bans(const StoreOptions& options, const Published<BanList>& list);

}  // namespace seckill::login
