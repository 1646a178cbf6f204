#include "hmdp/queue.hpp"

#include <limits>
#include <random>

#include <gtest/gtest.h>

namespace seckill {
namespace {

constexpr auto decode = hmdp::decode_either_format;
const Claim sample_win{SaleId{10}, BuyerId{1010}, OrderId{444'773'412'875'796'481}, 3};

const Claim detailed_win{.sale = SaleId{10},
                         .buyer = BuyerId{7},
                         .order = OrderId{12},
                         .generation = 3,
                         .quantity = 2,
                         .price = 8000,
                         .sku_number = 1,
                         .ticket = Ticket{99},
                         .subject = "ann"};
const Claim priced_win{.sale = SaleId{10},
                       .buyer = BuyerId{8},
                       .order = OrderId{13},
                       .generation = 3,
                       .price = 8000,
                       .sku_number = 1};
constexpr std::string_view sample_entry = "w 7 99 2 4294967297 0 0 s616e6e";

Cargo read_outbox(const std::vector<std::string_view>& fields) {
    return read_outbox_entry(SaleId{10}, fields);
}

// Outbox entries, queued messages and claims that were set aside outlive a release, so every text in this
// file must stay readable.
TEST(Message, HasItsReleasedFormats) {
    EXPECT_EQ(
        to_messages({&sample_win, 1}).at(0),
        R"({"version":2,"sales":[{"voucherId":10,"generation":3,"orders":[["444773412875796481","1010"]]}]})");
    EXPECT_EQ(hmdp::queue_format.encode({&sample_win, 1}).at(0),
              R"({"id":444773412875796481,"userId":1010,"voucherId":10})");
}

TEST(Message, HasDetailsOnlyForAClaimThatIsNotPlain) {
    const std::vector wins{detailed_win, priced_win};
    const auto body = to_messages(wins).at(0);
    EXPECT_EQ(body, R"({"version":2,"sales":[{"voucherId":10,"generation":3,"price":8000,"skuNumber":1,)"
                    R"("orders":[["12","7","2 8000#1 99 s616e6e"],["13","8"]]}]})");
    EXPECT_EQ(decode(body).value().claims, wins);
}

TEST(Message, HasTheIdsOfEachRequestAndLosesNoOrderOverThem) {
    const std::string trace(32, 'a');
    std::vector wins{sample_win, sample_win, sample_win, priced_win};
    wins.at(0).request = {trace};
    wins.at(2).request = {trace + "req-1"};
    EXPECT_EQ(decode(to_messages(wins).at(0)).value().claims, wins);

    for (const std::string requests : {"7", R"("")", R"("short")", R"(["x"])"}) {
        const auto body = R"({"version":2,"sales":[{"voucherId":10,"generation":3,)"
                          R"("orders":[["444773412875796481","1010"]],"requests":)" +
                          requests + "}]}";
        EXPECT_EQ(decode(body).value().claims, std::vector{sample_win}) << requests;
    }
}

TEST(Message, GoesToTheJavaAppsQueueInOurFormIfItHasDetails) {
    EXPECT_EQ(decode(hmdp::queue_format.encode({&detailed_win, 1}).at(0)).value().claims,
              std::vector{detailed_win});
}

TEST(Message, SaysWhatRedisDidNotVouchFor) {
    std::vector wins{sample_win, sample_win};
    wins.back().vouched = false;
    EXPECT_EQ(decode(to_messages(wins).at(0)).value().claims, wins);
    const LinePiece piece{.sale = SaleId{10}, .packed = std::string{sample_entry}, .vouched = false};
    EXPECT_FALSE(decode(line_messages({&piece, 1}).at(0)).value().line.at(0).vouched);
    EXPECT_FALSE(decode(R"({"version":2,"sales":[{"voucherId":1,"generation":1,"vouched":0,"orders":[]}]})"));
}

TEST(Message, ReadsWhatEarlierReleasesQueuedOrSetAside) {
    EXPECT_EQ(
        decode(
            R"({"version":1,"sales":[{"voucherId":10,"generation":3,"orders":[["444773412875796481","1010"]]}]})")
            .value()
            .claims,
        std::vector{sample_win});
    EXPECT_EQ(
        decode(
            R"({"version":1,"sales":[{"voucherId":10,"generation":3,"price":8000,"skuNumber":1,"orders":[["13","8"]]}]})")
            .value()
            .claims,
        std::vector{priced_win});
    EXPECT_EQ(decode(R"({"version":2,"sales":[{"voucherId":10,"generation":3,"price":8000,"skuNumber":1,)"
                     R"("orders":[["12","7","2 8000#1 99 s616e6e"],["13","8","1 8000#1 0 s"]]}]})")
                  .value()
                  .claims,
              (std::vector{detailed_win, priced_win}));
    EXPECT_EQ(
        decode(
            R"({"version":2,"sales":[{"voucherId":10,"generation":3,"orders":[],"line":"w 7 99 2 4294967297 0 0 s616e6e"}]})")
            .value()
            .line.at(0)
            .packed,
        sample_entry);
}

TEST(OutboxEntry, HasDetailsOnlyForAClaimThatIsNotPlain) {
    const auto cargo = read_outbox({"generation", "3", "wins", "8 13 7 12 8 13", "price", "8000#1", "details",
                                    "12 2 8000#1 99 s616e6e", "line", sample_entry});
    EXPECT_EQ(cargo.claims, (std::vector{priced_win, detailed_win, priced_win}));
    EXPECT_EQ(cargo.line.at(0).packed, sample_entry);
    const auto only_line =
        read_outbox({"generation", "3", "wins", "", "line", sample_entry, "last_change", "7"});
    EXPECT_TRUE(only_line.claims.empty());
    EXPECT_EQ(decode(line_messages(only_line.line).at(0)).value().line.at(0).last_change, 7);
}

TEST(OutboxEntry, ReadsWhatEarlierReleasesWrote) {
    EXPECT_EQ(read_outbox({"generation", "3", "wins", "1010 444773412875796481"}).claims,
              std::vector{sample_win});
    EXPECT_EQ(read_outbox({"generation", "3", "wins", "8 13", "price", "8000#1"}).claims,
              std::vector{priced_win});
    const auto by_rules = read_outbox({"format", "rules", "generation", "3", "claims",
                                       "7 12 2 8000#1 99 s616e6e 8 13 1 8000#1 0 s", "line", sample_entry});
    EXPECT_EQ(by_rules.claims, (std::vector{detailed_win, priced_win}));
    EXPECT_EQ(by_rules.line.at(0).packed, sample_entry);
    EXPECT_TRUE(read_outbox({"format", "rules", "generation", "3", "claims", "", "line", ""}).line.empty());
}

TEST(OutboxEntry, IsReadWhollyOrNotAtAll) {
    EXPECT_ANY_THROW(read_outbox({"generation", "3"}));
    EXPECT_ANY_THROW(read_outbox({"wins", "8 13"}));
    EXPECT_ANY_THROW(read_outbox({"generation", "3", "wins", "8"}));
    EXPECT_ANY_THROW(read_outbox({"generation", "3", "wins", "8 13", "details", "12 2 8000 0 s"}));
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
