#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <seckill/redis/reply.hpp>

struct redisReader;

namespace seckill::redis {

/// Turns bytes into replies. Hiredis reads the protocol and calls back here, so each is built once.
class Parser {
public:
    Parser();
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;

    /// Consumes `input` as far as needed. Empty when all of it completes no reply, or is broken.
    std::optional<Reply::Value> next(std::string_view& input);
    /// Why the input is not the Redis protocol, if it is not.
    [[nodiscard]] std::string_view error() const;

private:
    struct OpenArray {
        Reply::Array elements;
        std::size_t size = 0;
    };

    void* add(Reply::Value value);
    void* open_array(std::size_t size);

    std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
    std::vector<OpenArray> open_;
    std::optional<Reply::Value> complete_;
};

}  // namespace seckill::redis
