#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace seckill::support {

/// A TCP proxy to a loopback port that misbehaves on request. Any thread may call it, and each call has
/// taken effect when it returns. A fault applies to present and future connections until `restore`.
class Proxy {
public:
    explicit Proxy(std::uint16_t target_port);
    Proxy(const Proxy&) = delete;
    Proxy& operator=(const Proxy&) = delete;
    ~Proxy();

    [[nodiscard]] std::uint16_t port() const;
    /// redis://127.0.0.1:port
    [[nodiscard]] std::string url() const;

    void delay_replies(std::chrono::milliseconds delay);
    /// Requests arrive; replies wait for `restore`.
    void hold_replies();
    /// Requests wait for `restore`, and then arrive even if their sender has hung up.
    void hold_requests();
    /// Requests arrive; replies vanish.
    void drop_replies();
    /// Everything vanishes, and connections stay open.
    void black_hole();
    /// Closes the present connections. New ones are accepted.
    void cut();
    /// Closes the present connections and stops listening.
    void refuse();
    /// Ends every fault: delivers what was held, and closes the connections that lost bytes.
    void restore();
    /// New connections go to another port.
    void retarget(std::uint16_t target_port);

    /// Connections accepted so far.
    [[nodiscard]] std::size_t connections() const;
    /// Bytes received so far from clients and from the server, whatever became of them.
    [[nodiscard]] std::size_t request_bytes() const;
    [[nodiscard]] std::size_t reply_bytes() const;

private:
    class Pump;
    std::unique_ptr<Pump> pump_;
};

}  // namespace seckill::support
