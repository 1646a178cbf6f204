#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/request_ids.hpp"

namespace seckill::http {

/// An IPv6 address; IPv4 is mapped into it.
using IpAddress = std::array<unsigned char, 16>;

/// The parts of a request that some route reads.
struct Request {
    std::string method;
    std::string target;
    std::string authorization;
    std::string idempotency_key;
    std::string accept;
    std::string forwarded_for;
    std::string origin;
    std::string host;
    std::string if_none_match;
    std::string request_id;
    std::string traceparent;
    /// What became of those two.
    RequestIds ids;
    std::string body;
    IpAddress peer{};
    /// It came in through `admin.listen`.
    bool admin_port = false;
    /// Set, for any thread to see, once the client has hung up.
    const std::atomic<bool>* abandoned = nullptr;

    [[nodiscard]] std::string_view path() const {
        return std::string_view{target}.substr(0, target.find('?'));
    }
};

inline constexpr std::string_view json_type = "application/json;charset=UTF-8";

/// Text that many replies send, and none copies. So clients that do not read cost no memory of their own.
struct SharedText {
    SharedText() = default;
    /// Of text that lasts as long as the program.
    explicit SharedText(std::string_view constant) : text{constant} {}
    explicit SharedText(const std::shared_ptr<const std::string>& held) : text{*held}, owner{held} {}
    static SharedText of(std::string made) {
        return SharedText{std::make_shared<const std::string>(std::move(made))};
    }

    std::string_view text;
    std::shared_ptr<const void> owner;
};

struct Response {
    /// Gives the next part of a long body: an empty one at its end, nothing if it cannot be finished.
    using More = std::function<void(std::function<void(std::optional<SharedText>)>)>;

    int status = 200;
    std::string body;
    std::string_view content_type = json_type;
    /// These are whole lines, which never contain a user's text. Without a `Cache-Control`, the reply gets
    /// `no-store`.
    std::string headers;
    /// It follows `body`; with `more`, only one of the two is used.
    SharedText shared_body;
    More more;
    /// It is the same for everybody, and caches may keep it. So it has no ids of a request.
    bool is_public = false;
};

inline constexpr std::size_t max_large_body_bytes = std::size_t{8} << 20U;
/// Whether a request, of which the headers are known, may have a body that large.
using MaySendLargeBody = std::function<bool(const Request&)>;

class Connection;

/// The duty to answer one request, which stays valid until then. Use it once, on the connection's thread.
class Responder {
public:
    explicit Responder(std::shared_ptr<Connection> connection) : connection_{std::move(connection)} {}

    void operator()(Response response) const;

private:
    std::shared_ptr<Connection> connection_;
};

/// What one event loop does with its requests. Each is called on that loop's thread.
struct Application {
    std::function<void(const Request&, const Responder&)> handle;
    MaySendLargeBody may_send_large_body;
    /// Words the reply to a request that cannot be read, of which some headers may be known.
    std::function<Response(const Request&, int status, std::string_view code, std::string_view reason)>
        refuse;
    /// The ports are closed, so answer what is left soon.
    std::function<void()> finish;
    /// Leave the loop no work.
    std::function<void()> close;
};

}  // namespace seckill::http
