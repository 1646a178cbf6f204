#include "api/route.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace seckill::api {

std::optional<RequestKey> Call::key(std::string_view content) const {
    const auto& text = request.idempotency_key;
    if (text.empty()) return std::nullopt;
    if (text.size() > 255 || !count_characters(text))
        throw Invalid{"Idempotency-Key", "must be at most 255 bytes of UTF-8"};
    return RequestKey{text, to_hex(sha256(fmt::format("{}\n{}", request.path(), content)))};
}

}  // namespace seckill::api
