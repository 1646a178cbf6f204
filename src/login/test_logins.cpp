#include "login/test_logins.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/invalid.hpp"
#include "login/logins.hpp"

namespace seckill::login {
namespace {

constexpr std::string_view drill_token_prefix = "drill-";

std::int64_t random_first_buyer(std::int64_t count, TestLogins::Purpose purpose) {
    if (count < 1 || count > TestLogins::max_count) {
        throw Invalid{"count", fmt::format("must be from 1 to {}", TestLogins::max_count)};
    }
    std::random_device device;
    if (purpose == TestLogins::Purpose::testing)
        return std::uniform_int_distribution{first_test_buyer, first_rehearsal_buyer - count}(device);
    return std::uniform_int_distribution{first_rehearsal_buyer, last_test_buyer - count}(device);
}

}  // namespace

TestLogins::TestLogins(std::int64_t count, Purpose purpose)
    : count_{count},
      first_buyer_{random_first_buyer(count, purpose)},
      prefix_{
          fmt::format("{}{}-", purpose == Purpose::drill ? drill_token_prefix : "test-", random_hex(12))} {}

void TestLogins::create(Stores& stores, const std::function<void(std::int64_t)>& progress) const {
    for (std::int64_t done = 0; done < count_;) {
        std::vector<Session> sessions;
        for (const auto end = std::min(count_, done + 5000); done < end; ++done) {
            sessions.push_back({.token = token(done), .buyer = buyer(done), .nick_name = "test"});
        }
        create_sessions(stores.redis, sessions, std::chrono::hours{1});
        if (progress) progress(done);
    }
}

void TestLogins::remove(Stores& stores) const {
    remove_sessions(stores.redis, prefix_);
}

std::int64_t TestLogins::remove_all_of_drills(Stores& stores) {
    return remove_sessions(stores.redis, drill_token_prefix);
}

}  // namespace seckill::login
