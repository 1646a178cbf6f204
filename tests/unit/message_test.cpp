#include "hmdp/queue.hpp"

#include <limits>
#include <random>

#include <gtest/gtest.h>

namespace seckill {
namespace {

constexpr auto decode = hmdp::decode_either_format;
const Claim sample_win{SaleId{10}, BuyerId{1010}, OrderId{444'773'412'875'796'481}, 3};

// Queued messages outlive a release, so these texts must never change.
TEST(Message, HasItsReleasedFormats) {
    EXPECT_EQ(
        to_messages({&sample_win, 1}).at(0),
        R"({"version":1,"sales":[{"voucherId":10,"generation":3,"orders":[["444773412875796481","1010"]]}]})");
    EXPECT_EQ(hmdp::queue_format.encode({&sample_win, 1}).at(0),
              R"({"id":444773412875796481,"userId":1010,"voucherId":10})");
}

TEST(Message, ReadsWhatTheJavaAppSends) {
    const std::vector<Claim> expected{{.sale = sample_win.sale,
                                       .buyer = sample_win.buyer,
                                       .order = sample_win.order,
                                       .sku_number = std::numeric_limits<std::int32_t>::max()}};
    EXPECT_EQ(decode(R"({"voucherId":10,"status":1,"userId":"1010","id":444773412875796481})").value().claims,
              expected);
}

TEST(Message, CarriesAnyBatchWhole) {
    std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed): the test must repeat.
    const auto below = [&](std::uint64_t bound) { return static_cast<std::int64_t>(random() % bound); };
    std::vector<Claim> wins(2500);
    for (auto& win : wins)
        win = {SaleId{below(3)}, BuyerId{below(1ULL << 63U)}, OrderId{below(1ULL << 63U)}, below(2)};

    const auto bodies = to_messages(wins);
    std::vector<Claim> read;
    for (const auto& body : bodies) std::ranges::copy(decode(body).value().claims, std::back_inserter(read));
    EXPECT_EQ(bodies.size(), 3);
    EXPECT_EQ(read, wins);
}

TEST(Message, SaysWhyItCannotBeRead) {
    for (const auto& [body, reason] : std::initializer_list<std::pair<std::string, std::string_view>>{
             {"not json", "it is not JSON"},
             {"[]", "voucherId is missing"},
             {R"({"version":3,"sales":[]})", "version is not one"},
             {R"({"id":4.447734128757965e17,"userId":1,"voucherId":1})", "id must be a whole number"},
             {R"({"id":1,"userId":-1,"voucherId":1})", "userId must be a whole number"},
             {R"({"version":1,"sales":[{"voucherId":1,"generation":1,"orders":[["1"]]}]})",
              "orders must hold"},
             {std::string(hmdp::max_message_bytes + 1, ' '), "it is larger"}}) {
        EXPECT_TRUE(decode(body).error().starts_with(reason)) << decode(body).error();
    }
}

}  // namespace
}  // namespace seckill
