#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace seckill::sim {

/// The simulation's only source of chance. It uses no distribution of the standard library, whose results
/// differ from one library to another.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_{seed} {}

    std::uint64_t bits() { return engine_(); }
    std::int64_t from(std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(most - least + 1));
    }
    bool one_in(std::int64_t times) { return from(1, times) == 1; }
    auto& among(auto& things) { return *std::next(things.begin(), from(0, std::ssize(things) - 1)); }

private:
    std::mt19937_64 engine_;
};

}  // namespace seckill::sim
