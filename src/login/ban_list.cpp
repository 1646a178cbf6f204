#include "login/ban_list.hpp"

#include "base/threads.hpp"
#include "login/bans.hpp"

namespace seckill::login {
namespace {

metrics::Gauge known_bans{{"bans", "Banned buyers that this gateway knows of."}};

}  // namespace

void BanFollower::step() {
    bool is_in_redis = false;
    try_and_log("bans_not_read", [&] { is_in_redis = follow_redis(); });
    if (is_in_redis) return;
    cursor_ = {};
    if (const auto known = list_.get(); known->is_in_redis)
        publish({.is_known = true, .buyers = known->buyers});
    try_and_log("bans_not_read", [&] { follow_mysql(); });
}

bool BanFollower::follow_redis() {
    const auto news = read_ban_copy(stores_.redis, Reading::buyers_too, cursor_);
    if (!news) return false;
    if (news->replaces_all || !news->buyers.empty()) {
        BanList list{.is_known = true, .is_in_redis = true};
        if (!news->replaces_all) list.buyers = list_.get()->buyers;
        list.buyers.insert(news->buyers.begin(), news->buyers.end());
        publish(std::move(list));
    }
    std::tie(cursor_, edition_) = std::pair{news->cursor, news->edition};
    return true;
}

void BanFollower::follow_mysql() {
    std::int64_t edition = 0;
    std::vector<BuyerId> buyers;
    stores_.mysql.snapshot([&] {
        edition = edition_of_bans(stores_.mysql);
        if (edition != edition_) buyers = banned_buyers(stores_.mysql);
    });
    if (std::exchange(edition_, edition) != edition)
        publish({.is_known = true, .buyers = {buyers.begin(), buyers.end()}});
}

void BanFollower::publish(BanList list) {
    known_bans = std::ssize(list.buyers);
    list_.set(std::move(list));
}

std::jthread start_following_bans(const StoreOptions& options, const Published<BanList>& list) {
    // A frozen store must hold up neither the look at the other, nor the stop of the process.
    const auto stores =
        std::make_shared<Stores>(impatient(options, std::chrono::seconds{2}, std::chrono::seconds{1}));
    const auto follower = std::make_shared<BanFollower>(*stores, list);
    follower->step();
    return start_thread("bans", [stores, follower](const std::stop_token& stop) {
        while (sleep_unless_stopped(stop, std::chrono::milliseconds{200})) follower->step();
    });
}

}  // namespace seckill::login
