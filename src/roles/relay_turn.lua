#!lua flags=allow-oom
-- Takes, extends or (with 0 ms) gives up the turn to relay.
-- KEYS turn   ARGV relay, milliseconds   Returns 1, or 0 if it is another relay's turn
local turn = unpack(KEYS)
local relay, milliseconds = unpack(ARGV)

if (redis.call('GET', turn) or relay) ~= relay then return 0 end
redis.call('SET', turn, relay)
redis.call('PEXPIRE', turn, milliseconds)
return 1
