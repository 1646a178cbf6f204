#include <seckill/redis/reply.hpp>

#include "number.hpp"

namespace seckill::redis {
namespace {

[[noreturn]] void throw_wrong_type(const Reply& reply, const std::string& wanted) {
    reply.check();
    const auto& value = reply.value();
    const char* found = std::holds_alternative<std::monostate>(value) ? "nil"
                        : std::holds_alternative<std::int64_t>(value) ? "an integer"
                        : std::holds_alternative<std::string>(value)  ? "a text"
                                                                      : "an array";
    throw Exception{{Fault::server, "expected " + wanted + " from Redis, got " + found}};
}

}  // namespace

void Reply::check() const {
    if (failed()) throw Exception{error()};
}

bool Reply::is_nil() const {
    check();
    return std::holds_alternative<std::monostate>(value_);
}

std::int64_t Reply::integer() const {
    if (const auto* number = std::get_if<std::int64_t>(&value_)) return *number;
    if (const auto* digits = std::get_if<std::string>(&value_)) {
        if (const auto number = to_number<std::int64_t>(*digits)) return *number;
    }
    throw_wrong_type(*this, "an integer");
}

const std::string& Reply::text() const {
    if (const auto* found = std::get_if<std::string>(&value_)) return *found;
    throw_wrong_type(*this, "a text");
}

const Reply::Array& Reply::array() const {
    if (const auto* found = std::get_if<Array>(&value_)) return *found;
    throw_wrong_type(*this, "an array");
}

}  // namespace seckill::redis
