#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

namespace seckill {

/// Whether `HttpClient` can call it.
bool is_http_url(std::string_view text);

/// Blocking calls to other servers, for one thread at a time. It speaks http and https only, follows no
/// redirect, and keeps its connections for the next call. `https_proxy` and its like are obeyed.
class HttpClient {
public:
    struct Request {
        std::string url;
        /// With a body it is a POST, otherwise a GET.
        std::optional<std::string> body;
        /// Each as `Name: value`.
        std::vector<std::string> headers;
        /// For the whole call.
        std::chrono::milliseconds timeout{10'000};
        /// A longer body fails the call, unless `cut_long_reply` is set.
        std::size_t most_reply_bytes = 1 << 20;
        bool cut_long_reply = false;
        /// The authorities to trust, in place of the system's.
        std::string ca_file;
    };

    struct Reply {
        int status = 0;
        std::string body;
        /// Zero without that header.
        std::chrono::seconds retry_after{};
    };

    HttpClient();
    ~HttpClient();

    /// Any status is a reply. The error names the cause, and never quotes the URL's password, path or query.
    tl::expected<Reply, std::string> send(const Request& request, const std::stop_token& stop = {});

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace seckill
