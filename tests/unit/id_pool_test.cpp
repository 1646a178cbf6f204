#include "purchase/id_pool.hpp"

#include <gtest/gtest.h>

namespace seckill::purchase {
namespace {

using Update = IdPool::Update;

/// 2027-04-13T10:00:00Z.
constexpr std::int64_t ten_o_clock = 1'807'610'400;

std::chrono::sys_seconds at_second(std::int64_t second) {
    return std::chrono::sys_seconds{std::chrono::seconds{second}};
}

redis::Reply reserved(std::int64_t second, std::int64_t last, std::int64_t born = 1,
                      std::uint64_t connection = 1) {
    return redis::Reply{redis::Reply::Array{redis::Reply{second}, redis::Reply{born}, redis::Reply{last}},
                        redis::Origin{connection}};
}

/// A pool that holds the serials 1 to 10.
IdPool filled_pool() {
    IdPool pool{{}, at_second(ten_o_clock)};
    pool.update(reserved(ten_o_clock - 1, 0), 0);
    pool.update(reserved(ten_o_clock, 10), 10);
    return pool;
}

TEST(IdPool, UsesTheCounterOfHmdp) {
    EXPECT_EQ(filled_pool().request(1).routing_key(0), "inc:order:2027:04:13");
    EXPECT_EQ((IdPool{{"icr:order", ""}, at_second(ten_o_clock)}.request(1).routing_key(0)),
              "icr:order:20270413");
}

TEST(IdPool, KeepsUnusedSerialsForALaterSecond) {
    auto pool = filled_pool();
    const auto ids = pool.take(4);
    EXPECT_EQ(number(ids[0]), (ten_o_clock - 1'640'995'200) << 32 | own_serial_bit | 1);
    pool.give_back(std::span{ids}.subspan(1));
    EXPECT_EQ(pool.update(reserved(ten_o_clock + 5, 10), 0), Update::ready);
    EXPECT_EQ(pool.take(1).at(0), make_order_id(at_second(ten_o_clock + 5), own_serial_bit | 2));
}

TEST(IdPool, LetsTheSecondPassAfterAWipeOrAReconnection) {
    for (const auto& [born, connection] : {std::pair{2, 1}, {1, 2}}) {
        auto pool = filled_pool();
        EXPECT_EQ(pool.update(reserved(ten_o_clock, 10, born, connection), 10), Update::too_early);
        EXPECT_EQ(pool.size(), 0);
        EXPECT_EQ(pool.update(reserved(ten_o_clock + 1, 20, born, connection), 10), Update::ready);
        EXPECT_EQ(pool.take(1).at(0), make_order_id(at_second(ten_o_clock + 1), own_serial_bit | 11));
    }
}

TEST(IdPool, MovesToTheNextDayWithoutAPause) {
    constexpr auto midnight = ten_o_clock + 14L * 3600;
    auto pool = filled_pool();
    EXPECT_EQ(pool.update(redis::Reply{redis::Reply::Array{redis::Reply{midnight}}}, 10), Update::too_early);
    EXPECT_EQ(pool.request(1).routing_key(0), "inc:order:2027:04:14");
    EXPECT_EQ(pool.update(reserved(midnight, 3, midnight), 3), Update::ready);
    EXPECT_EQ(pool.take(10).size(), 3);
}

TEST(IdPool, NeverSpillsIntoTheSeconds) {
    auto pool = filled_pool();
    EXPECT_EQ(pool.update(reserved(ten_o_clock, std::int64_t{1} << 32), 10), Update::unavailable);
    EXPECT_EQ(pool.size(), 10);
}

}  // namespace
}  // namespace seckill::purchase
