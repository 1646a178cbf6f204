#include <stdexcept>

#include <gtest/gtest.h>

#include <seckill/redis/options.hpp>

namespace seckill::redis {
namespace {

using Addresses = std::vector<Address>;

TEST(Url, NamesOneServer) {
    const auto options = parse_url("redis://shop:secret@cache.example:6380/6");
    EXPECT_EQ(options.topology, Topology::single);
    EXPECT_EQ(options.addresses, (Addresses{{"cache.example", 6380}}));
    EXPECT_EQ(options.user, "shop");
    EXPECT_EQ(options.password, "secret");
    EXPECT_EQ(options.database, 6);
    EXPECT_FALSE(options.tls);
}

TEST(Url, NamesSentinels) {
    const auto options = parse_url(
        "rediss+sentinel://:pw@a,[::1]:5000/my%20shop/2?sentinel_password=x@y&sentinel_user=u&ca_file=/a/"
        "b.pem");
    EXPECT_EQ(options.topology, Topology::sentinel);
    EXPECT_EQ(options.addresses, (Addresses{{"a", 26379}, {"::1", 5000}}));
    EXPECT_EQ(options.master_name, "my shop");
    EXPECT_EQ(options.database, 2);
    EXPECT_EQ(options.password, "pw");
    EXPECT_EQ(options.sentinel_user, "u");
    EXPECT_EQ(options.sentinel_password, "x@y");
    EXPECT_EQ(options.ca_file, "/a/b.pem");
    EXPECT_TRUE(options.tls);
}

TEST(Url, ToleratesCapitalsBlanksAndAFinalSlash) {
    const auto options = parse_url(" REDIS+Cluster://a:1, b/\r\n");
    EXPECT_EQ(options.topology, Topology::cluster);
    EXPECT_EQ(options.addresses, (Addresses{{"a", 1}, {"b", 6379}}));
}

TEST(Url, TakesPasswordsEscapedOrNot) {
    EXPECT_EQ(parse_url("redis://:a%40b%25@h").password, "a@b%");
    EXPECT_EQ(parse_url("redis://:a@b/c?d#e:f+g=@h/1").password, "a@b/c?d#e:f+g=");
    EXPECT_EQ(parse_url("redis://alone@h").password, "alone");
}

TEST(Url, ErrorsNameTheCauseAndNeverThePassword) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "must start with"},
        {"hunter2@h:6379", "must start with"},
        {"http://:hunter2@h", "must start with"},
        {"redis://:hunter2@", "host is missing"},
        {"redis://user:hunter2", "port"},
        {"redis://:hunter2@h:0", "port"},
        {"redis://:hunter2@h:65536", "port"},
        {"redis://:hunter2@::1", "brackets"},
        {"redis://:hunter2@[::1", "no ]"},
        {"redis://:hunter2@h h", "character"},
        {"redis://:hunter2%4@h", "%25"},
        {"redis://:hunter2@h/-1", "database"},
        {"redis://:hunter2@a,b", "several hosts"},
        {"redis://h?password=hunter2", "query"},
        {"redis://:hunter2@h?ca_file=x", "needs TLS"},
        {"redis://h?sentinel_password=hunter2", "needs redis+sentinel"},
        {"redis+sentinel://:hunter2@h", "master's name"},
        {"redis+cluster://:hunter2@h/1", "only database 0"},
    };
    for (const auto& [url, cause] : cases) {
        try {
            parse_url(url);
            ADD_FAILURE() << url << " was accepted";
        } catch (const std::invalid_argument& error) {
            const std::string text = error.what();
            EXPECT_NE(text.find(cause), std::string::npos) << url << ": " << text;
            EXPECT_EQ(text.find("hunter2"), std::string::npos) << text;
        }
    }
}

}  // namespace
}  // namespace seckill::redis
