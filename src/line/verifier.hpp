#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

/// Repeats a draw from what its sale publishes. It trusts nothing that it reads, and needs no settings.
namespace seckill::line {

/// A text that is not published yet is empty.
struct PublishedDraw {
    std::string commitment;
    std::string manifest_hash;
    std::int64_t entries = 0;
    std::optional<Instant> closed;
    std::string beacon_chain;
    /// Zero without a beacon.
    std::int64_t beacon_round = 0;
    std::string secret;
    std::string beacon_signature;
    std::string seed;
    std::int64_t units = 0;
    std::string manifest;

    [[nodiscard]] bool drawn() const { return !seed.empty(); }
};

/// Reads the draw's route at `url`, and the manifest once it is drawn. Throws if it cannot.
PublishedDraw fetch_draw(const std::string& url);

/// What the reader knows from elsewhere than the sale's routes as they are now.
struct Evidence {
    std::optional<std::string> commitment;
    std::optional<std::string> manifest_hash;
    /// Zero if the entries closed without a beacon.
    std::optional<std::int64_t> round;
    /// The address of a drand relay.
    std::optional<std::string> relay;
};

struct DrawCheck {
    /// `none` is for a part that the draw does not claim to have.
    enum class Result : std::uint8_t { ok, mismatch, unchecked, none };

    std::string_view part;
    Result result = Result::ok;
    std::string detail;
};

struct RankedEntry {
    std::array<unsigned char, 32> key{};
    /// Points into the manifest.
    std::string_view ticket;
    std::int32_t quantity = 0;
    /// Whether the draw's units reach it, if nobody ahead of it leaves.
    bool wins = false;
};

struct RepeatedDraw {
    std::vector<DrawCheck> checks;
    /// The first has rank 1. Empty after a mismatch.
    std::vector<RankedEntry> ranking;

    /// Whether no check found a mismatch.
    [[nodiscard]] bool matches() const;
    /// Whether it matches, and nothing that the draw claims was left unchecked.
    [[nodiscard]] bool verified() const;
};

/// Throws if the relay cannot be read.
RepeatedDraw repeat_draw(const PublishedDraw& draw, const Evidence& evidence = {});

}  // namespace seckill::line
