-- Counts the permits that are free or have expired. With `keep`, it also makes the pool permanent, and creates
-- it if need be. Safe to repeat.
-- ARGV ..., keep   Returns the count with `keep` | {the count}
local keep = ARGV[4] == '1'

local available = free + redis.call('ZCOUNT', leases, '-inf', clock())
if not keep then return {available} end

redis.call('SET', pool, free)
redis.call('PERSIST', leases)
redis.call('DEL', label)
if not stored then announce(channel, sharded, free) end
return available
