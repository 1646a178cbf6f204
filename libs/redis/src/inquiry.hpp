#pragma once

#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>
#include <seckill/redis/server_facts.hpp>

// Asking a server about itself, and reading its answers. This does no I/O.
namespace seckill::redis {

Request inquiry(const Options& options);

/// `before` is what the same connection learnt last time, if anything. Sentinel's word is left out.
ServerFacts read_inquiry(const Options& options, const Replies& replies, const ServerFacts& before);

}  // namespace seckill::redis
