// SECKILL_SIM_SEEDS=1-2000 runs those seeds in place of the usual ones, and SECKILL_SIM_SEEDS=17 replays one
// and prints its steps. With SECKILL_SIM_LOG=1 the product writes its own log too.
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "base/log.hpp"
#include "simulation.hpp"

namespace seckill::sim {
namespace {

constexpr int steps_of_a_seed = 450;
/// Each of these fails when a certain guard is taken out of the product, so the usual run begins with them.
constexpr std::array<std::uint64_t, 5> telling_seeds{1, 4, 17, 25, 42};
/// The usual run ends once it has had this many seeds, and each of the following has happened.
constexpr int fewest_seeds = 12;
constexpr std::array must_happen{
    "restore",       "hold",         "kill",           "failed call",        "loss of Redis",
    "crash",         "power cut",    "promotion",      "told at once",       "told when stored",
    "ended login",   "paid",         "redeemed",       "refunded",           "cancelled",
    "expired",       "call-off",     "returned stray", "refund of a part",   "unredeem of a part",
    "repeated call", "new terms",    "full hall",      "campaign limit",     "ban",
    "erased order",  "erased entry", "pause",          "pause without MySQL"};

const Simulation* running = nullptr;
std::uint64_t running_seed = 0;

std::string story_of(const Simulation& simulation) {
    return fmt::format("{}\n", fmt::join(simulation.trace(), "\n"));
}

/// An assertion in the product ends the program, which should still tell how it got there.
void tell_of_abort(int /*signal*/) {
    // NOLINTNEXTLINE(bugprone-signal-handler): abort() calls it on the simulation's own thread.
    if (running != nullptr)
        fmt::print(stderr, "{}seed {} failed an assertion\n", story_of(*running), running_seed);
}

Servers& servers() {
    static Servers shared;
    return shared;
}

/// `range` is "1-2000", or a single seed.
std::vector<std::uint64_t> seeds_in(const std::string& range) {
    const auto last = std::stoull(range.substr(range.find('-') + 1));
    std::vector<std::uint64_t> seeds;
    for (auto seed = std::stoull(range); seed <= last; ++seed) seeds.push_back(seed);
    return seeds;
}

std::vector<std::uint64_t> usual_seeds() {
    std::vector<std::uint64_t> seeds{telling_seeds.begin(), telling_seeds.end()};
    for (const auto seed : seeds_in("1-60")) {
        if (std::ranges::count(telling_seeds, seed) == 0) seeds.push_back(seed);
    }
    return seeds;
}

TEST(Simulation, KeepsEveryPromise) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGABRT, tell_of_abort);
    if (std::getenv("SECKILL_SIM_LOG") != nullptr)
        log::start(log::Format::text,
                   [](log::Level, std::string_view line) { fmt::print(stderr, "{}", line); });
    const char* const chosen = std::getenv("SECKILL_SIM_SEEDS");
    const auto seeds = chosen != nullptr ? seeds_in(chosen) : usual_seeds();
    ASSERT_FALSE(seeds.empty()) << "the first seed is greater than the last";

    std::map<std::string, std::int64_t> tally;
    for (int finished = 0; const auto seed : seeds) {
        running_seed = seed;
        Simulation simulation{servers(), seed};
        running = &simulation;
        const auto broken = simulation.run(steps_of_a_seed);
        running = nullptr;
        // One story is enough to read. The other seeds can be replayed.
        if (seeds.size() == 1 || (broken && !HasFailure())) fmt::print("{}", story_of(simulation));
        EXPECT_FALSE(broken) << "seed " << seed << " breaks promise " << broken.value_or("");
        for (const auto& [what, times] : simulation.tally()) tally[what] += times;
        const auto has_happened = [&](const char* what) { return tally[what] > 0; };
        if (chosen == nullptr && ++finished >= fewest_seeds && std::ranges::all_of(must_happen, has_happened))
            break;
    }

    fmt::print("{}\n", tally);
    if (chosen != nullptr) return;
    for (const auto* what : must_happen) EXPECT_GT(tally[what], 0) << "no seed had any " << what;
}

TEST(Simulation, ReplaysASeedExactly) {
    std::signal(SIGPIPE, SIG_IGN);
    const auto story = [](std::uint64_t seed) {
        Simulation simulation{servers(), seed};
        std::ignore = simulation.run(steps_of_a_seed);
        return story_of(simulation);
    };
    const auto first = story(1);
    EXPECT_NE(first, story(2));
    EXPECT_EQ(first, story(1));
}

}  // namespace
}  // namespace seckill::sim
