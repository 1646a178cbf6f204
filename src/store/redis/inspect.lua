#!lua flags=no-writes
-- Reads a sale's figures in one step.
-- KEYS sale, stock, holders, order_ids, outbox   ARGV fields of the sale's hash...
-- Returns {now in ms, stock, holders, order ids, outbox entries, those fields...}
local sale, stock_key, holders, order_ids, outbox = unpack(KEYS)

local time, stock = redis.call('TIME'), redis.call('GET', stock_key)
return {
    time[1] * 1000 + math.floor(time[2] / 1000),
    tonumber(stock) and string.format('%d', stock) or false,
    redis.call('SCARD', holders),
    redis.call('HLEN', order_ids),
    redis.call('XLEN', outbox),
    unpack(redis.call('HMGET', sale, unpack(ARGV))),
}
