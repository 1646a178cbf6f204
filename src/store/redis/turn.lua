#!lua flags=allow-oom
-- Takes, extends or (with 0 ms) gives up a turn.
-- KEYS turn   ARGV the taker, milliseconds   Returns 1, or 0 if it is another's turn
local turn = unpack(KEYS)
local taker, milliseconds = unpack(ARGV)

if (redis.call('GET', turn) or taker) ~= taker then return 0 end
redis.call('SET', turn, taker)
redis.call('PEXPIRE', turn, milliseconds)
return 1
