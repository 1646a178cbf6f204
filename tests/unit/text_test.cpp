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

TEST(Text, GoesBetweenQuotesInSqlOnlyWhereNoByteOfItCanEndThem) {
    for (int byte = 0; byte < 256; ++byte) {
        const bool is_plain = byte >= 32 && byte <= 126 && byte != 39 && byte != 92;
        for (const std::size_t place : {0, 31, 69}) {
            std::string text(70, 'A');
            text[place] = static_cast<char>(byte);
            EXPECT_EQ(statement("?", text).text,
                      is_plain ? "'" + text + "'" : "_utf8mb4 X'" + to_hex(text) + "'");
        }
    }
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

TEST(Zone, WritesTheOffsetAndOnlyAFractionThatIsThere) {
    const auto instant = Zone{}.parse("2027-01-02 12:04:05").value();
    EXPECT_EQ(Zone{"Asia/Kathmandu"}.format(instant), "2027-01-02T17:49:05+05:45");
    EXPECT_EQ(Zone{"America/St_Johns"}.format(instant + std::chrono::milliseconds{7}),
              "2027-01-02T08:34:05.007-03:30");
    EXPECT_EQ(Zone{"-00:30"}.format(instant), "2027-01-02T11:34:05-00:30");
    EXPECT_EQ(Zone{}.format(Instant{std::chrono::milliseconds{-1}}), "1969-12-31T23:59:59.999+00:00");
}

TEST(Zone, DoesNotGuess) {
    const Zone berlin{"Europe/Berlin"};
    for (const auto* text :
         {"2027-02-30 10:00", "01/02/2027 10:00", "2027-04-13", "2027-03-28 02:30", "2027-10-31 02:30"}) {
        EXPECT_FALSE(berlin.parse(text)) << text;
    }
}

std::string in_utc(const Zone& zone, std::string_view text, DayEdge edge) {
    const auto instant = zone.parse(text, edge);
    return instant ? Zone{}.format_without_offset(*instant) : instant.error();
}

TEST(Zone, TakesADateAloneForTheWholeDay) {
    const Zone shanghai{"Asia/Shanghai"};
    for (const auto* date : {"2027-12-31", " 2027/12/31 ", "2027年12月31日"}) {
        EXPECT_EQ(in_utc(shanghai, date, DayEdge::start), "2027-12-30T16:00:00") << date;
        EXPECT_EQ(in_utc(shanghai, date, DayEdge::end), "2027-12-31T16:00:00") << date;
    }
    EXPECT_EQ(in_utc(shanghai, "2027-12-31 00:00", DayEdge::end), "2027-12-30T16:00:00");
}

TEST(Zone, FindsTheStartOfADayThatHasNoMidnight) {
    const Zone sao_paulo{"America/Sao_Paulo"};  // Its clocks went from 00:00 to 01:00.
    EXPECT_EQ(in_utc(sao_paulo, "2017-10-15", DayEdge::start), "2017-10-15T03:00:00");
    EXPECT_EQ(in_utc(sao_paulo, "2017-10-14 24:00", DayEdge::end), "2017-10-15T03:00:00");
    EXPECT_EQ(in_utc(sao_paulo, "2017-10-15", DayEdge::end), "2017-10-16T02:00:00");
}

TEST(Zone, ReadsTheEndOfADayAndMilliseconds) {
    const Zone shanghai{"Asia/Shanghai"};
    for (const auto* text :
         {"2027-02-28 24:00", "2027-02-28T24:00:00+08:00", "1803830400000", "1803830400999"})
        EXPECT_EQ(Zone{}.format(shanghai.parse(text).value()), "2027-02-28T16:00:00+00:00") << text;
    for (const auto* text : {"2027-02-28 24:01", "2027-02-29 24:00", "2027-02-29", "2027-02", "2027-02-28T",
                             "1803830400", "20270228", "20270228240000", "-1803830400000"})
        EXPECT_FALSE(shanghai.parse(text, DayEdge::end)) << text;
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
