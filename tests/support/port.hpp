#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace seckill::support {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// A loopback port that no other test is given while this lives. Until a server listens there with
/// SO_REUSEADDR, as Redis does, it refuses connections.
class Port {
public:
    Port();

    [[nodiscard]] std::uint16_t number() const { return number_; }
    [[nodiscard]] std::string text() const { return std::to_string(number_); }
    [[nodiscard]] Descriptor listen() const;

private:
    Descriptor reservation_;
    std::uint16_t number_ = 0;
};

/// Empty if nothing listens on that loopback port.
Descriptor connect_to(std::uint16_t port);

}  // namespace seckill::support
