#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace seckill {

/// The two ids by which a request can be followed from its reply to the log and to an order's history: its
/// own, and that of the trace which it is a part of. What no request caused has neither.
struct RequestIds {
    static constexpr std::size_t trace_digits = 32;
    static constexpr std::size_t longest_request_id = 128;

    /// Takes the values of `X-Request-Id` and `traceparent`, and makes up whichever is missing or unusable.
    void take_from_headers(std::string_view request_id, std::string_view traceparent);
    /// Reads what `append_word` wrote. Any other text gives no ids, since they are worth no order.
    static RequestIds from_word(std::string_view word);

    [[nodiscard]] bool empty() const { return packed.empty(); }
    [[nodiscard]] std::string_view trace() const { return std::string_view{packed}.substr(0, trace_digits); }
    [[nodiscard]] std::string_view request() const {
        return std::string_view{packed}.substr(packed.size() > trace_digits ? trace_digits : 0);
    }

    /// The trace's id, and then the request's unless it is the same. No part needs quoting in JSON or a
    /// header.
    std::string packed;

    friend bool operator==(const RequestIds&, const RequestIds&) = default;
};

/// Adds them to a list with spaces, where a dash stands for none.
void append_word(std::string& words, const RequestIds& ids);

/// Whether it is a `traceparent` of W3C Trace Context, of this or a later version.
bool is_traceparent(std::string_view text);

}  // namespace seckill
