#pragma once

#include "journal/stores.hpp"

namespace seckill::keeper {

/// Advances MySQL's position once a second, so that even a quiet night's dump differs from what it is loaded
/// over.
class Beat {
public:
    explicit Beat(Stores& stores) : stores_{stores} {}
    Beat(const Beat&) = delete;
    /// Zeroes the metrics, which the next keeper reports.
    ~Beat();

    /// Also deletes old changes from MySQL, and reports how far the journal reaches.
    void run();

private:
    Stores& stores_;
    bool has_warned_ = false;
};

}  // namespace seckill::keeper
