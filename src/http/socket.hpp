#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/descriptor.hpp"

namespace seckill::http {

/// A client's non-blocking socket. It remembers whether a read can find anything, so that none is wasted.
class Socket {
public:
    explicit Socket(Descriptor descriptor) : descriptor_{std::move(descriptor)} {}

    [[nodiscard]] int number() const { return descriptor_.get(); }
    [[nodiscard]] bool is_open() const { return number() >= 0; }
    [[nodiscard]] bool readable() const { return readable_; }
    [[nodiscard]] bool hung_up() const { return hung_up_; }

    /// Takes the events that a `Poller` reported.
    void notice(std::uint32_t events);

    /// Both give the bytes moved, which are 0 if the socket is not ready; or nothing if it has ended.
    std::optional<std::size_t> read(std::span<char> space);
    std::optional<std::size_t> write(std::string_view bytes);

    void end_output();
    void close() { descriptor_ = {}; }

private:
    Descriptor descriptor_;
    bool readable_ = false;
    bool hung_up_ = false;
};

}  // namespace seckill::http
