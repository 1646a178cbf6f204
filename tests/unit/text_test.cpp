#include "base/text.hpp"

#include <gtest/gtest.h>

#include "base/server_url.hpp"
#include "base/time.hpp"
#include "model/denial.hpp"
#include "store/mysql/statement.hpp"

namespace seckill {
namespace {

TEST(Text, CountsCharactersOfWellFormedUtf8Only) {
    EXPECT_EQ(count_characters("a秒🎉"), 3);
    for (const auto* broken : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE7\xA7", "\x80"}) {
        EXPECT_EQ(count_characters(broken), std::nullopt) << printable(broken);
    }
}

TEST(Text, CannotForgeALogLineOrSteerATerminal) {
    EXPECT_EQ(printable("秒\n\x1B[2J\xC2\x9B\xFF"), "秒\\x0a\\x1b[2J\\xc2\\x9b\\xff");
    EXPECT_EQ(printable("abcdef", 3), "abc…");
}

TEST(Text, StaysTextInSql) {
    const std::vector<std::tuple<int, std::optional<std::string>>> rows{{1, "' OR ?"}, {2, std::nullopt}};
    EXPECT_EQ(statement("VALUES ? IN (?) ?1", rows, std::vector<int>{}).text,
              "VALUES (1,_utf8mb4 X'27204f52203f'),(2,NULL) IN (NULL) (1,_utf8mb4 X'27204f52203f'),(2,NULL)");
}

TEST(Statement, ReadsEveryDigitOfAnArgumentsNumber) {
    EXPECT_EQ(statement("?10 ?1 ?11", 1, 2, 3, 4, 5, 6, 7, 8, 9, 77, 88).text, "77 1 88");
}

TEST(Zone, ReadsTheWaysThatPeopleWriteATime) {
    const Zone shanghai{"Asia/Shanghai"};
    for (const auto* text :
         {"2027-04-13T10:00:00", "2027-04-13 10:00", "2027/4/13 10:00:00", "2027-04-13T02:00:00.000Z",
          "2027-04-13T10:00:00+08:00", "2027-04-12 21:00 -0500"}) {
        EXPECT_EQ(Zone{}.format(shanghai.parse(text).value()), "2027-04-13T02:00:00+00:00") << text;
    }
}

TEST(Zone, DoesNotGuess) {
    const Zone berlin{"Europe/Berlin"};
    for (const auto* text :
         {"2027-02-30 10:00", "01/02/2027 10:00", "2027-04-13", "2027-03-28 02:30", "2027-10-31 02:30"}) {
        EXPECT_FALSE(berlin.parse(text)) << text;
    }
}

constexpr ServerUrl::Kind amqp_kind{
    .setting = "rabbitmq.url", .scheme = "amqp", .port = 5672, .tls_port = 5671};

TEST(ServerUrl, ReadsSeveralHostsAndAnUnescapedPassword) {
    const auto url = parse_server_url("amqps://shop:p@s/s:%25@one,[::1]:99/%2F", amqp_kind);
    EXPECT_EQ(std::tie(url.user, url.password, url.path, url.tls), std::tuple("shop", "p@s/s:%", "/", true));
    ASSERT_EQ(url.hosts.size(), 2);
    EXPECT_EQ(std::tie(url.hosts[0].name, url.hosts[0].port), std::tuple("one", 5671));
    EXPECT_EQ(std::tie(url.hosts[1].name, url.hosts[1].port), std::tuple("::1", 99));
}

TEST(ServerUrl, RefusesWithoutRepeatingThePassword) {
    for (const auto* url : {"http://u:secret@h", "amqp://u:secret@", "amqp://u:secret@h:99999",
                            "amqp://u:secret%@h", "amqp://u:secret"}) {
        try {
            parse_server_url(url, amqp_kind);
            ADD_FAILURE() << url;
        } catch (const Invalid& invalid) {
            EXPECT_EQ(invalid.field(), "rabbitmq.url");
            EXPECT_EQ(std::string_view{invalid.what()}.find("secret"), std::string_view::npos);
        }
    }
}

}  // namespace
}  // namespace seckill
