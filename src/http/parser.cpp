#include "http/parser.hpp"

#include <atomic>

#include "base/text.hpp"

namespace seckill::http {
namespace {

namespace beast = boost::beast::http;

constexpr RequestParser::Refusal headers_too_large{431, "headers_too_large",
                                                   "The headers are larger than 16 KiB"};
constexpr RequestParser::Refusal body_too_large{413, "body_too_large", "The body is larger than 64 KiB"};
constexpr RequestParser::Refusal large_body_too_large{413, "body_too_large", "The body is larger than 8 MiB"};
constexpr RequestParser::Refusal too_many_large_bodies{503, "busy", "too many large uploads are under way"};

std::atomic<int> large_bodies{0};

}  // namespace

RequestParser::RequestParser(Request& request, const MaySendLargeBody* may_send_large_body)
    : request_{request}, may_send_large_body_{may_send_large_body} {
    for (auto* text :
         {&request.authorization, &request.idempotency_key, &request.accept, &request.forwarded_for,
          &request.origin, &request.host, &request.if_none_match, &request.request_id, &request.traceparent})
        text->clear();
    std::string{}.swap(request.body);
    header_limit(max_header_bytes);
    body_limit(boost::none);  // It depends on the headers, so `expect_body` checks it.
}

RequestParser::~RequestParser() {
    if (has_large_body_) --large_bodies;
}

std::size_t RequestParser::feed(std::string_view bytes) {
    const auto before = used_;
    Error error;
    while (!error && !is_done() && !bytes.empty() && !refusal_) {
        // Some clients send a blank line after a body.
        const bool blank = !got_some() && (bytes.front() == '\r' || bytes.front() == '\n');
        const bool was_in_header = in_header_;
        const auto used = blank ? 1 : put(boost::asio::buffer(bytes), error);
        used_ += used;
        bytes.remove_prefix(used);
        if (was_in_header && used_ > max_header_bytes) refusal_ = headers_too_large;
    }
    const bool starved = error == beast::error::need_more;
    const auto seen = used_ + (starved ? bytes.size() : 0);
    // The framing of a chunked body may be as large as the body, but no one line of it may.
    const bool has_too_much_framing = seen > max_header_bytes + 2 * most_body_bytes() ||
                                      seen - used_ > max_header_bytes + 2 * max_body_bytes;
    if (refusal_) return used_ - before;
    if (error == beast::error::header_limit || (in_header_ && seen > max_header_bytes)) {
        refusal_ = headers_too_large;
    } else if (has_too_much_framing) {
        refusal_ = too_large();
    } else if (error && !starved) {
        refusal_ = {400, "bad_request", "This is not a well-formed HTTP/1.1 request"};
    }
    return used_ - before;
}

void RequestParser::on_request_impl(beast::verb, Text method, Text target, int version, Error&) {
    request_.method = method;
    request_.target = target;
    version_ = version;
}

void RequestParser::on_field_impl(beast::field field, Text name, Text value, Error& error) {
    if (!in_header_) return;  // Beast hands over a chunked body's trailers as if they were headers.
    if (field == beast::field::authorization) {
        if (!request_.authorization.empty()) refuse("There is more than one Authorization header", error);
        request_.authorization = value;
    } else if (field == beast::field::accept) {
        request_.accept = value;
    } else if (field == beast::field::origin) {
        request_.origin = value;
    } else if (field == beast::field::host) {
        request_.host = value;
    } else if (field == beast::field::if_none_match) {
        request_.if_none_match = value;
    } else if (field == beast::field::expect) {
        expects_continue_ = version_ > 10 && equal_ignoring_case(value, "100-continue");
    } else if (field == beast::field::transfer_encoding) {
        // Beast would take any other coding for a request without a body, and its body for the next request.
        if (!equal_ignoring_case(value, "chunked")) refuse("The only Transfer-Encoding is chunked", error);
    } else if (equal_ignoring_case(name, "Idempotency-Key")) {
        request_.idempotency_key = value;
    } else if (equal_ignoring_case(name, "X-Request-Id")) {
        request_.request_id = value;
    } else if (equal_ignoring_case(name, "traceparent")) {
        request_.traceparent = value;
    } else if (equal_ignoring_case(name, "X-Forwarded-For")) {
        request_.forwarded_for.append(",").append(value);
    }
}

void RequestParser::on_header_impl(Error& error) {
    in_header_ = false;
    expect_body(content_length().value_or(0), error);
}

void RequestParser::expect_body(std::uint64_t more, Error& error) {
    const auto fits = [&] { return more <= most_body_bytes() - request_.body.size(); };
    if (fits()) return;
    if (!has_large_body_ && may_send_large_body_ != nullptr && (*may_send_large_body_)(request_)) {
        has_large_body_ = ++large_bodies <= max_large_bodies;
        if (!has_large_body_) {
            --large_bodies;
            refusal_ = too_many_large_bodies;
        }
    }
    if (fits()) return;
    if (!refusal_) refusal_ = too_large();
    error = beast::error::body_limit;
}

std::size_t RequestParser::most_body_bytes() const {
    return has_large_body_ ? max_large_body_bytes : max_body_bytes;
}

const RequestParser::Refusal& RequestParser::too_large() const {
    return has_large_body_ ? large_body_too_large : body_too_large;
}

std::size_t RequestParser::on_body_impl(Text body, Error&) {
    request_.body.append(body);
    return body.size();
}

void RequestParser::refuse(std::string_view reason, Error& error) {
    refusal_ = {400, "bad_request", reason};
    error = beast::error::bad_field;
}

}  // namespace seckill::http
