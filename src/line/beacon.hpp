#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/http_client.hpp"
#include "base/time.hpp"

namespace seckill::line {

/// A drand relay. A signature that is well formed is taken on trust here: docs/fair.md says how a reader
/// checks them.
class Beacon {
public:
    explicit Beacon(std::string relay);

    [[nodiscard]] bool is_set() const { return !relay_.empty(); }

    /// These two throw if the relay fails, or answers nonsense.
    std::int64_t first_round_from(Instant time);
    /// Nothing if the relay does not have that round yet.
    std::optional<std::string> signature_of(std::int64_t round);

private:
    std::string relay_;
    HttpClient client_;
};

}  // namespace seckill::line
