#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <boost/beast/http/basic_parser.hpp>

#include "http/message.hpp"

namespace seckill::http {

/// Reads one request. It touches no socket.
class RequestParser : private boost::beast::http::basic_parser<true> {
public:
    static constexpr std::size_t max_header_bytes = 16UL * 1024;
    static constexpr std::size_t max_body_bytes = 64UL * 1024;
    /// In the whole process, from their headers to the end of their replies.
    static constexpr int max_large_bodies = 4;

    struct Refusal {
        int status = 400;
        std::string_view code;
        std::string_view reason;
    };

    /// Empties `request` and fills it as bytes arrive. Without `may_send_large_body`, nobody may.
    explicit RequestParser(Request& request, const MaySendLargeBody* may_send_large_body = nullptr);
    RequestParser(const RequestParser&) = delete;
    RequestParser& operator=(const RequestParser&) = delete;
    ~RequestParser() override;

    /// Returns how many bytes it used; offer the others again, with more.
    std::size_t feed(std::string_view bytes);

    [[nodiscard]] bool complete() const { return is_done() && !refusal_; }
    [[nodiscard]] const std::optional<Refusal>& refusal() const { return refusal_; }

    /// True once, when the client waits for leave to send its body.
    bool take_expectation() { return is_header_done() && std::exchange(expects_continue_, false); }
    [[nodiscard]] bool has_large_body() const { return has_large_body_; }
    [[nodiscard]] bool keeps_alive() const { return keep_alive(); }
    [[nodiscard]] bool is_http_1_0() const { return version_ == 10; }

private:
    using Error = boost::beast::error_code;
    using Text = boost::beast::string_view;

    void on_request_impl(boost::beast::http::verb, Text method, Text target, int version, Error&) override;
    void on_field_impl(boost::beast::http::field field, Text name, Text value, Error& error) override;
    void on_header_impl(Error& error) override;
    std::size_t on_body_impl(Text body, Error&) override;
    std::size_t on_chunk_body_impl(std::uint64_t, Text body, Error& error) override {
        return on_body_impl(body, error);
    }
    void on_response_impl(int, Text, int, Error&) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>&, Error&) override {}
    void on_chunk_header_impl(std::uint64_t size, Text, Error& error) override { expect_body(size, error); }
    void on_finish_impl(Error&) override {}

    void refuse(std::string_view reason, Error& error);
    /// Refuses the request unless its body may grow by `more` bytes.
    void expect_body(std::uint64_t more, Error& error);
    [[nodiscard]] std::size_t most_body_bytes() const;
    [[nodiscard]] const Refusal& too_large() const;

    Request& request_;
    const MaySendLargeBody* may_send_large_body_;
    std::optional<Refusal> refusal_;
    std::size_t used_ = 0;
    int version_ = 11;
    bool in_header_ = true;
    bool expects_continue_ = false;
    bool has_large_body_ = false;
};

}  // namespace seckill::http
