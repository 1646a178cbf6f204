#include "login/key_source.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

#include <fmt/core.h>

#include "base/http_client.hpp"
#include "base/invalid.hpp"
#include "base/log.hpp"
#include "base/metrics.hpp"
#include "base/threads.hpp"

namespace seckill::login {
namespace {

constexpr std::chrono::milliseconds key_fetch_interval = std::chrono::seconds{5};

metrics::Gauge login_keys{{"login_keys", "Keys of the login provider that are in use."}};
metrics::Counter key_fetches_done{
    {"login_key_fetches_total", "Readings of the login provider's keys.", R"(result="ok")"}};
metrics::Counter key_fetches_failed{
    {"login_key_fetches_total", "Readings of the login provider's keys.", R"(result="failed")"}};

bool names_a_file(const std::string& jwks) {
    return !jwks.empty() && !is_http_url(jwks);
}

tl::expected<KeySet, std::string> read_key_file(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    std::string document(max_key_set_bytes + 1, '\0');  // One more, to notice a file that is too long.
    const bool opened = file.is_open();
    file.read(document.data(), std::ssize(document));
    if (!opened || file.bad())
        return tl::unexpected{
            fmt::format("cannot be read: {}: {}", path, std::generic_category().message(errno))};
    document.resize(file.gcount());
    return parse_key_set(document);
}

tl::expected<KeySet, std::string> fetch_keys(const LoginOptions& options, const std::stop_token& stop) {
    if (names_a_file(options.jwks)) return read_key_file(options.jwks);
    const auto reply = HttpClient{}.send({.url = options.jwks,
                                          .headers = {"Accept: application/json, */*"},
                                          .timeout = std::chrono::seconds{5},
                                          .most_reply_bytes = max_key_set_bytes,
                                          .ca_file = options.ca_file},
                                         stop);
    if (!reply) return tl::unexpected{"cannot be fetched: " + reply.error()};
    if (reply->status != 200) return tl::unexpected{fmt::format("answers with HTTP {}", reply->status)};
    return parse_key_set(reply->body);
}

}  // namespace

void KeySource::configure(const LoginOptions& options) {
    const bool from_file = names_a_file(options.jwks);
    auto keys = from_file ? read_key_file(options.jwks) : KeySet{};
    if (!keys) throw Invalid{"login.jwks", keys.error()};

    fetcher_ = {};
    if (!from_file && options.jwks == jwks_) keys = trust()->keys;
    jwks_ = options.jwks;
    {
        const std::scoped_lock lock{mutex_};
        searches_.clear();
        fetch_wanted_ = is_http_url(jwks_);
        if (!fetch_wanted_) fetches_ended_ = fetches_begun_;  // One may have been given up.
    }
    publish(options.rules, std::move(*keys));
    if (jwks_.empty()) return;
    fetcher_ = start_thread("login keys",
                            [this, options](const std::stop_token& stop) { keep_fetching(options, stop); });
}

KeySource::Search KeySource::search_for(std::string_view key_id) {
    constexpr std::size_t most_searches = 10'000;
    const std::scoped_lock lock{mutex_};
    if (searches_.size() >= most_searches) searches_.clear();
    const auto first_fetch =
        searches_.try_emplace(std::hash<std::string_view>{}(key_id), fetches_begun_ + 1).first->second;
    if (const auto now = Clock::now(); !fetch_wanted_ && now >= next_asking_) {
        next_asking_ = now + key_fetch_interval;
        fetch_wanted_ = true;
        asked_.notify_one();
    }
    // With no keys at all, the fetch that is under way is as good as a later one.
    const bool under_way = !has_ended(fetches_begun_);
    if (under_way && (!fetch_wanted_ || trust()->keys.empty())) return {first_fetch, fetches_begun_};
    return {first_fetch, fetch_wanted_ ? std::optional{fetches_begun_ + 1} : std::nullopt};
}

void KeySource::keep_fetching(const LoginOptions& options, const std::stop_token& stop) {
    auto pause = options.refresh;
    while (true) {
        std::unique_lock lock{mutex_};
        asked_.wait_for(lock, stop, pause, [this] { return fetch_wanted_; });
        if (stop.stop_requested()) return;
        fetch_wanted_ = false;
        const auto fetch = ++fetches_begun_;
        lock.unlock();

        auto keys = fetch_keys(options, stop);
        if (stop.stop_requested()) return;
        if (keys) {
            key_fetches_done.add();
            publish(options.rules, std::move(*keys));
            last_good_fetch_ = fetch;
            pause = options.refresh;
        } else {
            key_fetches_failed.add();
            log::warn("login_keys_not_read", {{"cause", "login.jwks " + keys.error()}});
            const bool nobody_can_log_in = trust()->keys.empty();
            pause =
                std::min(options.refresh, nobody_can_log_in ? std::chrono::seconds{1} : key_fetch_interval);
        }
        fetches_ended_ = fetch;
    }
}

void KeySource::publish(const TokenRules& rules, KeySet keys) {
    const auto before = trust();
    const auto is_kept = [&](const PublicKey& key) { return std::ranges::find(keys, key) != keys.end(); };
    const bool stricter = rules != before->rules || !std::ranges::all_of(before->keys, is_kept);
    for (const auto& key : before->keys) {
        // No keys at all are no answer of the provider's, but those of an address that is yet to be read.
        if (keys.empty() || is_kept(key)) continue;
        // Its tokens are still about, and need no further fetch to be refused.
        const std::scoped_lock lock{mutex_};
        searches_[std::hash<std::string_view>{}(key.id)] = 0;
    }
    const bool changed = keys != before->keys;
    std::set<std::pair<std::string_view, std::string_view>> distinct;
    for (const auto& key : keys) distinct.emplace(key.id, key.material);
    const auto count = std::ssize(distinct);
    trust_.set({rules, std::move(keys), before->generation + (stricter ? 1 : 0)});
    login_keys = count;
    if (changed) log::info("login_keys_changed", {{"keys", count}});
}

}  // namespace seckill::login
