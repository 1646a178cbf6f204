#pragma once

#include <stdexcept>

namespace seckill {

/// A wrong call or wrong settings: exit status 2. Any other exception is a failed job: 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace seckill
