#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace seckill::redis {

enum class Fault : std::uint8_t {
    not_sent,     ///< The command did not run. Redirections and LOADING, READONLY and the like end here.
    unconfirmed,  ///< It was sent and no reply came: it may have run.
    server,       ///< Redis answered with an error.
};

struct Error {
    Fault fault = Fault::not_sent;
    std::string message;
};

/// Thrown on reading a value from a reply that failed or has another type.
class Exception : public std::runtime_error {
public:
    explicit Exception(const Error& error) : std::runtime_error{error.message}, fault_{error.fault} {}

    [[nodiscard]] Fault fault() const noexcept { return fault_; }

private:
    Fault fault_;
};

/// Names one connection for as long as it lasts; a reconnection gets a new one.
enum class Origin : std::uint64_t { none };

/// The outcome of one command.
class Reply {
public:
    using Array = std::vector<Reply>;
    using Value = std::variant<std::monostate, std::int64_t, std::string, Array, Error>;

    Reply() = default;
    explicit Reply(Value value, Origin origin = Origin::none) : value_{std::move(value)}, origin_{origin} {}

    [[nodiscard]] bool failed() const noexcept { return std::holds_alternative<Error>(value_); }
    [[nodiscard]] const Error& error() const { return std::get<Error>(value_); }
    /// Throws if the command failed.
    void check() const;

    /// These four throw if the command failed.
    [[nodiscard]] bool is_nil() const;
    /// An integer, or a text that spells one.
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const Array& array() const;

    [[nodiscard]] const Value& value() const noexcept { return value_; }
    /// The connection that answered. Elements of an array have none.
    [[nodiscard]] Origin origin() const noexcept { return origin_; }

private:
    Value value_;
    Origin origin_ = Origin::none;
};

using Replies = std::vector<Reply>;

}  // namespace seckill::redis
