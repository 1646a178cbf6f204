#include "parser.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <hiredis/hiredis.h>

namespace seckill::redis {
namespace {

/// Hiredis moves its whole buffer after every kilobyte that it consumes, so it is fed in slices.
constexpr std::size_t parser_slice = 4096;
/// An announced size is believed only this far before the elements come.
constexpr std::size_t largest_reservation = 4096;

Parser& parser_of(const redisReadTask* task) {
    return *static_cast<Parser*>(task->privdata);
}

}  // namespace

Parser::Parser() : reader_{nullptr, &redisReaderFree} {
    static redisReplyObjectFunctions builders{
        .createString =
            [](const redisReadTask* task, char* data, std::size_t size) {
                if (task->type == REDIS_REPLY_ERROR)
                    return parser_of(task).add(Error{Fault::server, {data, size}});
                return parser_of(task).add(Reply::Value{std::in_place_type<std::string>, data, size});
            },
        .createArray = [](const redisReadTask* task, auto size) { return parser_of(task).open_array(size); },
        .createInteger =
            [](const redisReadTask* task, long long number) {
                return parser_of(task).add(static_cast<std::int64_t>(number));
            },
        .createNil = [](const redisReadTask* task) { return parser_of(task).add({}); },
        .freeObject = [](void*) {},
    };
    reader_.reset(redisReaderCreateWithFunctions(&builders));
    if (!reader_) throw std::bad_alloc{};
    reader_->privdata = this;
}

std::optional<Reply::Value> Parser::next(std::string_view& input) {
    void* reply = nullptr;
    while (redisReaderGetReply(reader_.get(), &reply) == REDIS_OK) {
        if (complete_) return std::exchange(complete_, std::nullopt);
        if (input.empty()) break;
        const auto slice = input.substr(0, parser_slice);
        redisReaderFeed(reader_.get(), slice.data(), slice.size());
        input.remove_prefix(slice.size());
    }
    return std::nullopt;
}

std::string_view Parser::error() const {
    return reader_->err != 0 ? reader_->errstr : "";
}

// Hiredis needs no more of what these two return than that it is not null.
void* Parser::add(Reply::Value value) {
    if (open_.empty()) {
        complete_ = std::move(value);
        return this;
    }
    auto& [elements, size] = open_.back();
    elements.emplace_back(std::move(value));
    if (elements.size() < size) return this;
    Reply::Array full = std::move(elements);
    open_.pop_back();
    return add(std::move(full));
}

void* Parser::open_array(std::size_t size) {
    if (size == 0) return add(Reply::Array{});
    open_.push_back({.size = size});
    open_.back().elements.reserve(std::min(size, largest_reservation));
    return this;
}

}  // namespace seckill::redis
