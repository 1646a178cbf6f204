#include <gtest/gtest.h>

#include <string>

#include "base/crypto.hpp"
#include "login/token_cache.hpp"
#include "webhooks/sender.hpp"

namespace seckill::login::login_test {
namespace {

using namespace std::chrono_literals;

constexpr Instant expiry{1000s};

TEST(TokenCache, KnowsATokenUntilItExpiresOrTheKeysChange) {
    TokenCache cache;
    const auto key = TokenCache::key_of("token");
    cache.add(key, /*generation=*/1, {{BuyerId{7}, "ann", {"vip"}}, expiry});

    EXPECT_EQ(cache.find(key, 1, expiry - 1ms, Groups::skip).value().subject, "ann");
    EXPECT_EQ(cache.find(key, 1, expiry - 1ms, Groups::read).value().groups, std::vector<std::string>{"vip"});
    EXPECT_FALSE(cache.find(key, 1, expiry, Groups::skip));
    EXPECT_FALSE(cache.find(key, 2, expiry - 1ms, Groups::skip));
    EXPECT_FALSE(cache.find(TokenCache::key_of("token "), 1, expiry - 1ms, Groups::skip));
}

TEST(TokenCache, ForgetsIdleTokensToStayWithinItsBytes) {
    constexpr std::size_t most_bytes = 4 << 20;
    constexpr std::size_t subject_bytes = 200;
    constexpr int tokens = 50'000;
    TokenCache cache{most_bytes};
    const auto key = [](int token) { return TokenCache::key_of(std::to_string(token)); };
    const auto knows = [&](int token) { return cache.find(key(token), 0, {}, Groups::skip).has_value(); };
    for (int token = 0; token < tokens; ++token) {
        cache.add(key(token), 0, {{BuyerId{token}, std::string(subject_bytes, 's')}, expiry});
        ASSERT_TRUE(knows(0)) << "a token in use is kept";
    }
    EXPECT_TRUE(knows(tokens - 1));
    std::size_t known = 0;
    for (int token = 0; token < tokens; ++token) known += knows(token) ? 1 : 0;
    EXPECT_LT(known * subject_bytes, most_bytes);
}

TEST(Base64, TakesBothAlphabetsAndNothingElse) {
    EXPECT_EQ(to_base64("\xFB\xFF"), "+/8=");
    for (const char* text : {"+/8=", "+/8", "-_8"}) EXPECT_EQ(from_base64(text), "\xFB\xFF") << text;
    for (const char* text : {"A", "A=AA", "AA*A", "AAAA    ", "AAA\n"})
        EXPECT_FALSE(from_base64(text)) << text;
}

TEST(Webhook, IsSignedAsTheTestVectorOfStandardWebhooks) {
    const Webhook webhook{.keys = {from_base64("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").value()}};
    EXPECT_EQ(webhooks::webhook_signature(webhook, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330,
                                          R"({"test": 2432232314})"),
              "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
}

}  // namespace
}  // namespace seckill::login::login_test
