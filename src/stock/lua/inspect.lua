#!lua flags=no-writes
-- Reads a sale's figures in one step.
-- KEYS sale, stock, holders, order_ids, outbox
-- Returns {now in ms, stock, holders, order ids, outbox entries, the fields of the sale named below...}
local sale, stock, holders, order_ids, outbox = unpack(KEYS)

local time = redis.call('TIME')
return {
    time[1] * 1000 + math.floor(time[2] / 1000),
    tonumber(redis.call('GET', stock)) or false,
    redis.call('SCARD', holders),
    redis.call('HLEN', order_ids),
    redis.call('XLEN', outbox),
    unpack(redis.call('HMGET', sale,
        'marked_at', 'begin', 'end', 'paused', 'shared', 'total', 'revision', 'version', 'generation')),
}
